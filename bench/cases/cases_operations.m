function cases_operations(part, side)
    % CASES_OPERATIONS  Everyday operations on N^2 elements. Given the number of a part, it runs that for one N.
    [parts, sides] = deal({@filters, @statistics, @rearranging, @subscripts, @sorts, @algebra}, [1024, 3001, 4096]);
    if nargin > 0
        [parts, sides] = deal(parts(str2double(part)), str2double(side));
    end
    for n = sides
        x = stored(warpArray.randn(n, 'single'));
        cellfun(@(part) part(x, n), parts);
    end
end

function array = stored(array)
    array = warpmex.wait(array);
end

function row(kind, n, name, f, is_right, bytes)
    % BYTES is the least traffic, for work that memory bounds.
    measure(sprintf('%s; %d', name, n), f, is_right, 'Peer', {'operation', kind, n}, 'Bytes', bytes);
end

function filters(x, n)
    corner = gather(x(1:100, 1:100));
    for side = [3, 15, 63]
        k = stored(warpArray.randn(side, 'single'));
        expected = conv2(corner, gather(k), 'same');
        row(sprintf('conv2_%d', side), n, sprintf('`conv2`, %dx%d', side, side), @() conv2(x, k, 'same'), ...
            @(y) close_to(y(1:60, 1:60), expected(1:60, 1:60), 1e-4), (side == 3) * 2 * sizeof(x));
    end
    [v, k] = deal(x(:), stored(warpArray.randn(1025, 1, 'single')));
    expected = conv(gather(v(1:3000)), gather(k), 'same');
    row('conv', n, '`conv`, 1,025 taps', @() conv(v, k, 'same'), @(y) close_to(y(1:2000), expected(1:2000), 1e-4), 0);
    [k, last] = deal(stored(k(1:32)), gather(x(:, n)));
    row('fir', n, 'FIR `filter` of columns, 32 taps', @() filter(k, 1, x), ...
        @(y) close_to(y(:, n), filter(gather(k), 1, last), 1e-4), 0);
    recursive = @(x) filter(single([0.2, 0.3, 0.1]), single([1, -0.5, 0.25]), x);
    row('iir', n, 'IIR `filter` of columns, order 2', @() recursive(x), @(y) close_to(y(:, n), recursive(last), 1e-4), 0);
    row('fft', n, '`fft` of real columns', @() fft(x), @(y) close_to(y(:, n), fft(last), 1e-4), 0);
    row('fft2', n, '`ifft2(fft2(x))`', @() ifft2(fft2(x)), @(y) close_to(y(:, n), last, 1e-4), 0);
end

function p = soft_maximum(x)
    p = exp(x - max(x));
    p = p ./ sum(p);
end

function statistics(x, n)
    [last, bytes] = deal(double(gather(x(:, n))), sizeof(x));
    row('var', n, '`var` of columns', @() var(x), @(y) close_to(y(n), var(last), 1e-5), bytes);
    row('std', n, '`std(x(:))`', @() std(x(:)), @(y) close_to(y, std(double(gather(x(:)))), 1e-5), bytes);
    row('softmax', n, 'softmax of columns', @() soft_maximum(x), @(y) close_to(y(:, n), soft_maximum(last), 1e-5), 2 * bytes);
    row('zscore', n, 'z-scores of columns', @() (x - mean(x)) ./ std(x), ...
        @(y) close_to(y(:, n), (last - mean(last)) / std(last), 1e-5), 2 * bytes);
    row('randn', n, '`randn`', @() randn(n, 'like', x), @(y) abs(std(y(:)) - 1) < 0.01, 0);
    row('randperm', n, '`randperm`', @() warpArray.randperm(n^2), @(y) isequal(sort(y), 1:n^2), 0);
end

function rearranging(x, n)
    [last, bytes] = deal(gather(x(:, n)), sizeof(x));
    row('diff', n, '`diff`', @() diff(x), @(y) isequal(y(:, n), diff(last)), 2 * bytes);
    [a, b] = deal(stored(x(1:floor(n / 8), 1:floor(n / 8))), stored(x(1:8, 1:8)));
    row('kron', n, '`kron` with 8x8', @() kron(a, b), @(y) isequal(y(:, 9), kron(gather(a(:, 2)), gather(b(:, 1)))), bytes);
    a = stored(x(1:floor(n / 4), 1:floor(n / 4)));
    row('repmat', n, '`repmat`, 4x4', @() repmat(a, 4, 4), @(y) isequal(y(:, end), repmat(gather(a(:, end)), 4, 1)), bytes);
    row('circshift', n, '`circshift`', @() circshift(x, [3, 5]), @(y) isequal(y(:, 5), circshift(last, 3)), 2 * bytes);
    row('fftshift', n, '`fftshift`', @() fftshift(x), @(y) isequal(y(:, floor(n / 2)), fftshift(last)), 2 * bytes);
end

function y = written(places, values)
    % Writes in place, as the peers do. Given no values, it takes the array to write to.
    persistent x
    if nargin == 1
        x = places;
    else
        x(places) = values;
    end
    y = x;
end

function subscripts(x, n)
    [v, count] = deal(x(:), n^2);
    host = gather(v);
    for kind = {'bins', 'wide'; 256, floor(count / 4); '`accumarray`, 256 bins', '`accumarray`, a bin for every 4'}
        bins = stored(warpArray.randi(kind{2}, count, 1));
        row(kind{1}, n, kind{3}, @() accumarray(bins, v, [kind{2}, 1]), ...
            @(y) close_to(y, accumarray(gather(bins), double(host), [kind{2}, 1]), 1e-5), 0);
    end
    [mask, order] = deal(stored(v > 0), stored(warpArray.randperm(count)'));
    row('find', n, '`find(x > 0)`', @() find(v > 0), @(y) isequal(y, find(host > 0)), 0);
    row('read', n, '`x(index)`', @() v(order), @(y) isequal(y(1:99), host(gather(order(1:99)))), 0);
    written(stored(2 * v));
    row('write', n, '`x(index) = y`', @() written(order, v), @(y) isequal(y(order), v), 0);
    written(stored(1 * v));
    row('mask', n, '`x(mask) = 0`', @() written(mask, 0), @(y) isequal(y, min(host, 0)), 9 * count);
    written([]);
end

function sorts(x, n)
    short = stored(reshape(x(1:16 * floor(n^2 / 16)), 16, []));
    row('sort_long', n, '`sort(x(:))`', @() sort(x(:)), @(y) all(diff(y) >= 0) && close_to(sumsq(y), sumsq(x(:)), 1e-5), 0);
    row('sort_columns', n, '`sort` of columns', @() sort(x), @(y) isequal(y(:, n), sort(gather(x(:, n)))), 0);
    row('sort_rows', n, '`sort` of rows', @() sort(x, 2), @(y) isequal(y(n, :), sort(gather(x(n, :)))), 0);
    row('sort_short', n, '`sort` of columns of 16', @() sort(short), @(y) isequal(y(:, end), sort(gather(short(:, end)))), 0);
end

function algebra(~, n)
    [A, v] = deal(stored(warpArray.randn(n)), stored(warpArray.randn(n, 1)));
    row('matvec', n, '`A * v`', @() A * v, @(y) close_to(y(1:9), gather(A(1:9, :)) * gather(v), 1e-12), sizeof(A));
    row('solve', n, '`A \\ v`', @() A \ v, @(y) close_to(A * y, v, 1e-7), 0);
    half = floor(n / 2);
    A = stored(A(1:half, 1:half));
    row('inv', n, '`inv`, half the side', @() inv(A), @(y) close_to(A * y(:, 1), eye(half, 1), 1e-7), 0);
    [A, B] = deal(stored(warpArray.randn(3, 3, floor(n^2 / 16))), stored(warpArray.randn(3, 3, floor(n^2 / 16))));
    row('page_products', n, '`pagemtimes`, 3x3', @() pagemtimes(A, B), ...
        @(y) close_to(y(:, :, end), gather(A(:, :, end)) * gather(B(:, :, end)), 1e-12), 3 * sizeof(A));
    [A, B] = deal(stored(warpArray.randn(16, 16, floor(n^2 / 256))), stored(warpArray.randn(16, 1, floor(n^2 / 256))));
    row('page_solves', n, '`pagefun(@mldivide)`, 16x16', @() pagefun(@mldivide, A, B), ...
        @(y) close_to(pagemtimes(A, y), B, 1e-7), 0);
end
