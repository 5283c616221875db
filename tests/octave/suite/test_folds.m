function tests = test_folds()
    tests = localfunctions();
end

function test_an_operator_typed_at_the_prompt()
    eval('function s = absolute_sum(a, b), s = abs(a) + abs(b); end');
    x = randn(128000, 1, 'single');
    same(warpmex.reduce(@absolute_sum, warpArray(x)), single(sum(abs(double(x)))), 4);
    clear absolute_sum;
end

function [a, b] = compose(a1, b1, a2, b2)
    % Maps t -> a t + b modulo a prime: associative, exact, and not commutative.
    a = mod(a1 * a2, 10007);
    b = mod(b1 * a2 + b2, 10007);
end

function running = composed_on_host(a, b, dimension)
    order = [dimension, setdiff(1:3, dimension)];
    [a, running] = deal(permute(a, order), permute(b, order));
    for k = 2:rows(a)
        running(k, :) = mod(running(k - 1, :) .* a(k, :) + running(k, :), 10007);
    end
    running = ipermute(running, order);
end

function test_operands_stay_in_order()
    for shape = {[1, 1], [5, 1], [20011, 1], [515, 6], [64, 70], [3, 1300], [6, 40, 3]}
        [a, b] = deal(randi(10006, shape{1}), randi(10006, shape{1}));
        for dimension = 1:2
            expected = composed_on_host(a, b, dimension);
            [~, running] = warpmex.scan(@compose, {warpArray(a), b}, 'Dim', dimension);
            same(running, expected, 0, mat2str([shape{1}, dimension]));
            last = {':', ':', ':'};
            last{dimension} = size(a, dimension);
            [~, folded] = warpmex.reduce(@compose, {warpArray(a), b}, 'Dim', dimension);
            same(folded, expected(last{:}), 0, mat2str([shape{1}, dimension]));
        end
    end
end

function [n, at] = longer(n, at, other_n, other_at)
    if other_n > n
        [n, at] = deal(other_n, other_at);
    end
end

function test_the_best_pair_within_a_range()
    lengths = repmat(intmax(), 1, 64);
    lengths(4:53) = randi(50, 1, 50);
    lengths([17, 40]) = 99;
    positions = int32(1000 + (1:64));
    [n, at] = warpmex.reduce(@longer, {warpArray(lengths), warpArray(positions)}, 'Range', [4, 53]);
    assert({n, at}, {int32(99), int32(1017)});
    [n, at] = warpmex.reduce(@longer, lengths, 'Range', [18, 53], 'Map', @(n, k) deal(n, k));
    assert({n, at}, {int32(99), 40});
    same(warpmex.reduce(@plus, [-1, 4, 9, -1], 'Range', [2, 3], 'Map', @sqrt), 5);
    same(warpmex.scan(@plus, magic(4), 'Dim', 2, 'Range', [2, 3]), cumsum([2, 3; 11, 10; 7, 6; 14, 15], 2));
    raises('index', @() warpmex.reduce(@plus, 1:5, 'Range', [2, 6]), '5 elements');
end

function test_operands_may_change_places()
    [a, b] = warpmex.reduce(@(a1, b1, a2, b2) deal(a1, b2), {1:3000, 2 * (1:3000)});
    assert([a, b], [1, 6000]);
    [a, b] = warpmex.reduce(@(a1, b1, a2, b2) deal(b1, a1), {[1, 2], [3, 4]});
    assert([a, b], [3, 1]);
end

function test_init_is_applied_once_on_the_left()
    assert(warpmex.reduce(@plus, warpArray(1:3), 'Init', 10), 16);
    assert(warpmex.reduce(@plus, ones(50000, 1), 'Init', 10), 50010);
    assert(warpmex.reduce(@(a, ~) a, 1:3, 'Init', 7), 7);
    assert(warpmex.scan(@plus, ones(1, 3000), 'Init', 10), 11:3010);
    same(warpmex.reduce(@max, int8([3, 4]), 'Init', -Inf), int8(4));
    raises('type', @() warpmex.reduce(@plus, int8([3, 4]), 'Init', 0.5));
    raises('argument', @() warpmex.reduce(@compose, {1:2, 1:2}, 'Init', 1));
end

function test_empty_input()
    same(warpmex.reduce(@plus, warpArray(single([])), 'Init', 4), single(4));
    same(warpmex.reduce(@plus, zeros(0, 2), 'Init', 4), [4, 4]);
    same(warpmex.reduce(@plus, 1:5, 'Range', [3, 2], 'Init', 4), 4);
    same(warpmex.reduce(@plus, zeros(2, 0)), zeros(1, 0));
    same(warpmex.scan(@plus, zeros(0, 2)), zeros(0, 2));
    raises('size', @() warpmex.reduce(@plus, []), 'Init');
end

function test_dimensions_and_classes()
    x = randi(9, 3, 4, 2);
    same(warpmex.reduce(@plus, warpArray(x), 'Dim', [1, 3]), sum(sum(x, 1), 3));
    same(warpmex.scan(@max, x, 'Dim', 'all'), reshape(cummax(x(:)), size(x)));
    same(warpmex.reduce(@plus, x > 4, 'Dim', 'all'), nnz(x > 4));
    raises('type', @() warpmex.reduce(@(a, b) a > b, x), 'Map');
    raises('argument', @() warpmex.reduce(@plus, x, 'Colour', 1), 'Colour');
    raises('argument', @() warpmex.reduce(@plus, x, 'Dim'));
end

function s = bounded_sum(a, b)
    s = a + b;
    assert(s < 1000, 'overflow');
end

function test_errors_in_either_function()
    raises('domain', @() warpmex.reduce(@bounded_sum, ones(9000, 1)), 'overflow', 'operator');
    raises('domain', @() warpmex.scan(@plus, [1, 1, -4, -9], 'Map', @sqrt, 'Range', [2, 4]), '-4', 'element 3');
end

function test_cumulative_functions()
    for shape = {[0, 3], [1, 1], [9001, 1], [260, 8], [7, 90, 2]}
        x = randi([-9, 9], shape{1});
        agree({@cumsum, @(x) cumsum(x, 2), @(x) cumsum(x, 3), @(x) nthargout(2, @cummax, x), @(x) cummin(x, 2)}, {x});
    end
    for x = {single([1, 2; 3, 4]), [1i, 2; 3, -1i], int8([100, 100; 100, -1]), [true, false; true, true]}
        agree({@cumsum, @cumprod}, x);
    end
    x = [NaN, 1, NaN, 3, 3];
    agree({@cummax, @cummin, @cumsum, @(x) nthargout(2, @cummax, x)}, {x});
    same(cumsum(warpArray(x), 'omitnan', 'reverse'), [7, 7, 6, 6, 3]);
    same(cumsum(warpArray(int8([100, 100, -100])), 'native'), int8([100, 127, 100]));
end

function test_running_sums_of_long_columns()
    % A GPU's tiles have 4,096 doubles or 8,192 singles, and report in groups of 32.
    for shape = {[34 * 4096 + 5, 1], [8195, 3], [4100, 2]}
        x = randi(9, shape{1});
        agree({@cumsum, @(x) cumsum(single(x)), @(x) cumsum(gamma(x(2:end, :)) > 9)}, {x});
    end
    same(cumsum(warpArray(x), 'reverse'), flipud(cumsum(flipud(x))));
    x = single(rand(34 * 8192, 1).^40);
    sums = gather(cumsum(warpArray(x)));
    assert(diff(sums) >= 0);
    same(sums, single(cumsum(double(x))), 16);
    running = warpmex.accelerate(@(x) cumsum(x));
    for turn = 1:4
        same(running(warpArray(turn * ones(9000, 1))), turn * (1:9000)');
    end
end

function test_scans_are_repeatable()
    G = warpArray(randn(100001, 1, 'single'));
    first = gather(cumsum(G));
    near(first, single(cumsum(double(gather(G)))), 1e-3);
    for threads = [1, 3]
        keep = setting('Threads', threads);
        same(cumsum(G), first);
        clear keep;
    end
end
