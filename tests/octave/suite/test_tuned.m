function tests = test_tuned()
    % The sizes and values at which convolution, sorting, selecting and pages change their method.
    tests = localfunctions();
end

function x = whole(varargin)
    x = randi([-9, 9], varargin{:});
end

function test_convolution_in_tiles()
    sizes = {[150, 37], [3, 3]; [5, 600], [4, 7]; [2500, 1], [131, 1]; [1, 300], [1, 9]; [20, 20], [70, 45]; [129, 17], [1, 5]};
    for k = 1:size(sizes, 1)
        [x, taps] = deal(single(whole(sizes{k, 1})), single(whole(sizes{k, 2})));
        for shape = {'full', 'same', 'valid'}
            near(conv2(warpArray(x), taps, shape{1}), conv2(x, taps, shape{1}), 0);
        end
    end
    [x, taps] = deal(whole(70, 9), whole(6, 1));
    near(filter(taps, 1, warpArray(x), [], 2), filter(taps, 1, x, [], 2), 0);
end

function test_few_taps_on_a_large_matrix()
    x = whole(515, 263);
    x([1, 70000, end]) = [NaN, Inf, -Inf];
    for taps = {[1, 0, 2; 0, 3, 0; 4, 5, 6], [1, 2; Inf, 3; 4, 5; 0, 1], single(whole(5, 5)), 1:9}
        for shape = {'full', 'same', 'valid'}
            same(conv2(warpArray(x), taps{1}, shape{1}), conv2(x, taps{1}, shape{1}));
        end
    end
    same(filter([2, 0, 1], 1, warpArray(x)) + 0, filter([2, 0, 1], 1, x) + 0);
    % A smaller matrix takes the other kernel, whose bits are the same.
    [x, taps] = deal(warpArray(randn(515, 263)), randn(3));
    same(conv2(x, taps)(1:99, 1:99), gather(conv2(x(1:99, 1:99), taps)(1:99, 1:99)));
end

function test_filters_of_rows_and_of_short_columns()
    for shape = {[32, 21], [31, 21], [8, 700], [9, 70], [3, 5]}
        x = whole(shape{1});
        x(7) = NaN;
        for taps = {[1, 0, Inf], 1:16, 1:17}
            for d = 1:2
                same(filter(taps{1}, 2, warpArray(x), [], d) + 0, filter(taps{1}, 2, x, [], d) + 0);
            end
            same(conv2(warpArray(x), taps{1}', 'same'), conv2(x, taps{1}', 'same'));
        end
    end
end

function test_nan_and_inf_spread_as_on_the_host()
    x = 1 + rand(40, 9);
    x([45, 200]) = [NaN, Inf];
    for taps = {[1, 0, 2; 0, 3, 0; 4, 5, 6], [1, 2; Inf, 3; 4, 5]}
        same(conv2(warpArray(x), taps{1}), conv2(x, taps{1}), 8);
        same(filter(taps{1}(:), 1, warpArray(x)), filter(taps{1}(:), 1, x), 8);
    end
end

function test_sorts_of_many_columns()
    for shape = {[2, 1500], [16, 131], [100, 21], [4096, 1], [4097, 2]}
        x = whole(shape{1}) / 2;
        x(randi(numel(x), 3, 20)) = repmat([NaN; -0; -Inf], 1, 20);
        like_host({'y = sort(x)', '[~, y] = sort(x)', '[~, y] = sort(x, ''descend'')'}, {x, single(x)});
    end
    like_host({'y = sort(x, 2)', '[~, y] = sort(x, 2, ''descend'')'}, ...
              {int8(20 * whole(9, 30)), intmax('int64') - int64(whole(9, 30).^2), uint32(5e9 * rand(9, 30)), whole(9, 30) > 0});
end

function test_long_sorts()
    x = 30 * whole(9000, 1);
    x(1:3:90) = repmat([NaN, -0, NA], 1, 10);
    like_host({'y = sort(x)', '[~, y] = sort(x, ''descend'')'}, {x, single(x), int8(x), uint16(x), int64(x), x > 0});
    same(isna(gather(sort(warpArray(x)))), isna(sort(x)));
end

function test_long_sorts_of_whole_numbers_with_a_late_exception()
    for last = [7, -32768, 32768, -2^31, 2^31, 0.5, -0, NaN, -Inf]
        x = [randi([-9, 9], 9001, 1); last];
        like_host({'y = sort(x)', '[~, y] = sort(x, ''descend'')', 'y = sort(reshape(x, [], 2))'}, ...
                  {x, single(x), int64(x), uint32(x)});
        same(1 ./ sort(warpArray(x)), 1 ./ sort(x));
    end
end

function test_inverse_roots()
    x = single([2.^(-45:0.37:45), 0, Inf, NaN, 4, 0.25]);
    for count = [1, 530]
        for exponent = [-0.5, -1.5, -2.5]
            same(warpArray(repmat(x, 1, count)).^exponent, single(double(repmat(x, 1, count)).^exponent), 3);
        end
    end
    same(warpArray(single([4, 0.25, 1])).^-1.5, single([0.125, 8, 1]));
end

function test_a_permutation_is_the_order_of_uniform_numbers()
    for count = [1, 2, 256, 5000]
        warpmex.seed(count);
        [~, expected] = sort(gather(warpArray.rand(1, count)));
        warpmex.seed(count);
        same(warpArray.randperm(count), expected);
    end
end

function test_selecting_from_long_arrays()
    x = whole(9001, 1);
    like_host({'y = find(x)', 'y = x(real(x) > 7)', 'y = find(x, 3, ''last'')', 'y = x(real(x) > 99) % stays complex'}, ...
              {x, int8(x), complex(x, 1)});
end

function test_long_index_arrays_with_and_without_repeats()
    [x, order] = deal(zeros(1, 6000), randperm(6000, 5000));
    for places = {order, [order(1:end - 1), order(77)]}
        [G, index] = deal(warpArray(x), warpArray(places{1}));
        for turn = 1:2
            G(index) = turn * (1:5000);
            x(places{1}) = turn * (1:5000);
            same(G, x);
        end
        % What was known of the indices no longer holds.
        index(1:2) = 6001;
        raises('index', @() G(index), '6001');
        G(index) = 1:5000;
        same(G(6001), 2);
    end
end

function test_sums_by_subscript_are_exact()
    for name = {'single', 'double'}
        for bins = [3, 2500]
            [places, values] = deal(randi(bins, 3000, 1), cast(whole(3000, 1) .* 2.^randi([-8, 8], 3000, 1), name{1}));
            same(accumarray(warpArray(places), values), cast(accumarray(places, double(values)), name{1}));
        end
        for values = {[1e-9, 1e9, -1e9], [1e-30, 1e10, 1], [1, NaN, 2], [3, 1, Inf], [0, 0, 0], [1e30, 1, 1], [1e-5, 1, 1]}
            x = cast(values{1}, name{1});
            same(accumarray(warpArray([1; 2; 2]), x), [x(1); x(2) + x(3)]);
        end
    end
end

function result = each_page(f, A, B)
    pages = arrayfun(@(k) f(A(:, :, min(k, end)), B(:, :, k)), 1:size(B, 3), 'UniformOutput', false);
    result = cat(3, pages{:});
end

function test_products_of_small_pages_and_of_vectors()
    for sizes = [3, 3, 3; 4, 2, 1; 1, 3, 2]'
        for pages = [1, 45]
            [A, B] = deal(whole(sizes(1), sizes(2), pages), whole(sizes(2), sizes(3), 45));
            near(pagemtimes(warpArray(A), B), each_page(@mtimes, A, B), 0);
        end
    end
    agree({@(A, u, v) A * v, @(A, u, v) A.' * u, @(A, u, v) u.' * A, @(A, u, v) v.' * A.'}, {randi(9, 4, 6), (1:4)', (1:6)'});
end

function test_solves_of_small_pages()
    for sizes = [2, 1; 3, 2; 16, 1; 19, 3]'
        [A, B] = deal(randn(sizes(1), sizes(1), 11), randn(sizes(1), sizes(2), 11));
        A(1, 1, :) = 0;
        expected = each_page(@mldivide, A, B);
        near(pagefun(@mldivide, warpArray(A), B), expected, 1e-10 * max(abs(expected(:))));
    end
    A = single(rand(3, 3, 5) + 3 * repmat(eye(3), 1, 1, 5));
    near(pagefun(@inv, warpArray(A)), each_page(@(A, ~) inv(A), A, A), 1e-6);
    warpmex.config('Fallback', 'error');
    A(:, :, 4) = reshape(1:9, 3, 3);
    raises('unsupported', @() pagefun(@mldivide, warpArray(A), ones(3, 1)), 'singular');
end
