function cases_library(side)
    % CASES_LIBRARY  Statistics, interpolation, pictures and algebra on SIDE^2 elements, against the peers or plain Octave.
    %   Plain Octave checks each result, on a GPU at a smaller size. It needs its image, signal and statistics packages.
    warning('off', 'Octave:shadowed-function');
    pkg('load', 'image', 'signal', 'statistics');
    [n, is_gpu] = deal(str2double(side), strcmp(getenv('WARPMEX_BACKEND'), 'cuda'));
    [timed, checked] = deal(works(n), works(merge(is_gpu, 300, n)));
    for k = 1:rows(timed)
        [kind, f, given] = timed{k, :};
        on_device = cellfun(@(x) warpmex.wait(warpArray(x)), given, 'UniformOutput', false);
        small = cellfun(@warpArray, checked{k, 3}, 'UniformOutput', false);
        is_right = close_to(full(checked{k, 2}(small{:})), full(checked{k, 2}(checked{k, 3}{:})), 1e-3);
        options = {'Peer', {'library', kind, n}; 'Host', @() f(given{:})};
        name = strrep(regexprep(func2str(f), '^@\(.*?\) | (?=\()', ''), '\', '\\');
        measure(sprintf('`%s`; %d', name, n), @() f(on_device{:}), @(~) is_right, options{2 - is_gpu, :});
    end
end

function list = works(n)
    [x, u, m] = deal(single(randn(n)), rand(n), round(n / 2));
    [A, S, picture] = deal(randn(m), gallery('poisson', n), uint8(255 * u));
    list = {
            'median_all', @(x) median(x(:)), {x}
            'median', @(x) median(x), {x}
            'quantile', @(x) quantile(x(:), [0.05, 0.95]), {x}
            'mode', @(x) mode(x(:)), {picture}
            'unique', @(x) unique(x), {round(1000 * x)}
            'ismember', @(x, y) double(ismember(x, y)), {round(1000 * x), single(1:3:3000)}
            'sortrows', @(x) sortrows(x), {reshape(round(100 * x(:, 1:4 * floor(n / 4))), [], 4)}
            'histc', @(x) histc(x(:), -4:1 / 32:4), {x}
            'greatest_at', @(k, x) accumarray(k, x(:), [], @max), {ceil(1000 * u(:)), x}
            'cov', @(x) cov(x), {x}
            'zscore', @(x) zscore(x), {x}
            'kurtosis', @(x) kurtosis(x), {x}
            'movmean', @(x) movmean(x(:), 9), {x}
            'movmedian', @(x) movmedian(x(:), 9), {x}
            'pdist2', @(x) pdist2(x, x + 1), {x(:, 1:8)}
            'interp1', @(y, x) interp1(linspace(-9, 9, 1000), y, x), {sin(1:1000), double(x)}
            'interp2', @(z, x, y) interp2(z, x, y), {x, single(1 + (n - 1) * u), single(1 + (n - 1) * u')}
            'lookup', @(x) lookup(linspace(-4, 4, 1000), x), {double(x)}
            'gradient', @(x) gradient(x), {x}
            'cumtrapz', @(x) cumtrapz(x), {x}
            'unwrap', @(x) unwrap(x), {6 * u}
            'polyval', @(x) polyval(1:8, x), {x}
            'polyfit', @(x, y) polyfit(x, y, 5), {u, exp(u)}
            'convn', @(x) convn(x, ones(3, 3, 3), 'same'), {single(randn(round(n^(2 / 3)) * [1, 1, 1]))}
            'long_filter', @(x) filter([0.2, 0.3, 0.1], [1, -0.5, 0.25], x), {u(:)}
            'erfinv', @(x) erfinv(x), {u}
            'erfcx', @(x) erfcx(x), {u}
            'norminv', @(x) norminv(x), {u}
            'psi', @(x) psi(x), {u}
            'gammainc', @(x) gammainc(x, 3), {8 * u}
            'besselj', @(x) besselj(1, x), {20 * u}
            'besseli', @(x) besseli(1, x), {20 * u}
            'besselk', @(x) besselk(1, x), {20 * u}
            'gcd', @(x) gcd(x, x'), {int32(1e6 * u)}
            'padarray', @(x) padarray(x, [9, 9], 'symmetric'), {x}
            'imfilter', @(x) imfilter(x, ones(5) / 25, 'replicate'), {x}
            'medfilt2', @(x) medfilt2(x), {x}
            'imdilate', @(x) imdilate(x, ones(5)), {x}
            'imresize', @(x) imresize(x, 1.5), {x}
            'imrotate', @(x) imrotate(x, 31, 'bilinear'), {x}
            'xcorr', @(x) xcorr(x(:)), {x}
            'hilbert', @(x) hilbert(x), {x}
            'svd', @(A) svd(A), {A}
            'eig', @(A) eig(A), {A + A'}
            'qr', @(A) abs(triu(qr(A))), {A}
            'det', @(A) det(A), {eye(m) + A / m}
            'expm', @(A) expm(A), {A / m}
            'least_squares', @(A, b) A \ b, {randn(n * 32, 32), randn(n * 32, 1)}
            'sparse_vector', @(S, x) S * x, {S, u(:)}
            'sparse_sum', @(S) sum(S), {S}
            'sparse_add', @(S, T, x) (S + T) * x, {S, speye(n^2), u(:)}
            'sparse_sparse', @(S, x) (S * S) * x, {S, u(:)}
           };
end
