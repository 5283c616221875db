function tests = test_reductions()
    tests = localfunctions();
end

function x = whole_numbers(shape)
    % Small whole numbers add exactly in any order.
    x = randi([-9, 9], shape);
end

function test_every_way_of_cutting_the_work()
    shapes = {[1, 1], [7, 1], [1000, 3], [3, 1000], [1025, 4], [64, 300], [5, 70, 3], [16, 2, 130], [70001, 1], [2, 9001]};
    for shape = shapes
        x = whole_numbers(shape{1});
        G = warpArray(x);
        for dimension = 1:3
            same(sum(G, dimension), sum(x, dimension), 0, mat2str([shape{1}, dimension]));
            [m, i] = max(G, [], dimension);
            [host_m, host_i] = max(x, [], dimension);
            same(m, host_m);
            same(i, host_i, 0, mat2str([shape{1}, dimension]));
        end
    end
end

function test_classes_of_results()
    for name = {'single', 'logical', 'int8', 'uint16', 'int64'}
        agree({@sum, @prod, @sumsq, @mean, @min, @max, @any, @all, @nnz}, {cast(randi([0, 3], 8, 4), name{1})});
    end
    agree({@(x) sum(x, 'double'), @(x) mean(x, 2, 'double')}, {single(whole_numbers([8, 4]))});
    agree({@(x) sum(x, 'native'), @(x) prod(x, 'native'), @(x) mean(x, 'native')}, {rand(4) > 0.5});
    agree({@(x) sum(x, 'native'), @(x) prod(x, 'native'), @(x) mean(x, 'native')}, {int16(whole_numbers([4, 4]))});
end

function test_complex_reductions()
    z = complex(whole_numbers([8, 5]), whole_numbers([8, 5]));
    agree({@sum, @prod, @sumsq, @mean, @any, @all, @nnz, @(z) sum(z, 2)}, {z});
    agree({@min, @max, @(z) nthargout(2, @max, z, [], 2)}, {complex(randn(8, 5), randn(8, 5))});
    [m, i] = max(warpArray([5, 3 + 4i, -5, NaN]));
    assert([m, i], [-5, 3]);
end

function test_vectors_of_dimensions()
    x = whole_numbers([4, 3, 5, 2]);
    G = warpArray(x);
    same(sum(G, [1, 2]), sum(sum(x, 1), 2));
    same(sum(G + 1, [3, 1]), sum(sum(x + 1, 1), 3));
    same(max(G, [], [2, 4, 7]), max(max(x, [], 2), [], 4));
    same(mean(G, [1, 4]), mean(mean(x, 1), 4));
    same(any(G > 8, 'all'), any(x(:) > 8));
    [m, i] = min(G, [], 'all');
    assert({m, i}, nthargout(1:2, @min, x(:)));
    [m, i] = max(G, [], [2, 4], 'linear');
    same(m, x(gather(i)));
end

function test_a_single_number_comes_to_the_host()
    G = warpArray(magic(4));
    assert({class(sum(G, 'all')), class(sum(G)), class(nnz(G))}, {'double', 'warpArray', 'double'});
end

function test_nans()
    x = [1, NaN, NaN; NaN, NaN, 5; 3, NaN, 5];
    agree({@sum, @mean, @max, @min, @any, @all, @nnz, @(x) nthargout(2, @max, x), @(x) nthargout(2, @min, x, [], 2)}, {x});
    G = warpArray(x);
    same(sum(G, 'omitnan'), [4, 0, 10]);
    same(prod(G, 1, 'omitnan'), [3, 1, 25]);
    same(mean(G, 'omitnan'), [2, NaN, 5]);
    same(mean(G, 'all', 'omitnan'), 3.5);
    same(nthargout(2, @max, G, [], 1, 'includenan'), [2, 1, 1]);
    same(min(warpArray([1, 2; NaN, 3]), [], 'includenan'), [NaN, 2]);
    same(max(warpArray([1, NaN]), 0, 'includenan'), [1, NaN]);
end

function test_ties_go_to_the_first()
    x = zeros(1, 5000);
    x([1200, 4100]) = 9;
    assert(nthargout(1:2, @max, warpArray(x)), {9, 1200});
    assert(nthargout(1:2, @min, warpArray(x)), {0, 1});
    assert(nthargout(1:2, @max, warpArray(x > 0)), {true, 1200});
end

function test_empty_arrays()
    for shape = {[0, 0], [0, 3], [3, 0], [1, 0], [2, 0, 3]}
        functions = {@sum, @prod, @sumsq, @any, @all, @min, @nnz, @(x) sum(x, 1), @(x) sum(x, 2), @(x) all(x, 2), ...
                     @(x) max(x, [], 1), @(x) max(x, [], 2), @(x) nthargout(2, @max, x), @mean, @(x) mean(x, 1)};
        agree(functions, {zeros(shape{1}, 'single')});
    end
    same(sum(warpArray(zeros(0, 3)), 'all'), 0);
end

function test_native_integer_sums_saturate_once()
    same(sum(warpArray(int8([100, 100, -100])), 'native'), int8(100));
    same(prod(warpArray(int8([-100, 100, -1])), 'native'), int8(127));
    [top, bottom] = deal(intmax('int64'), intmin('int64'));
    x = [top, top, bottom, bottom; top, 1, -1, 5; bottom, 0, 0, 0];
    same(sum(warpArray(x), 'native'), [top - 1, top, bottom, bottom + 5]);
    same(sum(warpArray([intmax('uint64') - 5, 2; 3, intmax('uint64')]), 'native'), intmax('uint64') - [2, 0]);
end

function test_sums_are_accurate_and_repeatable()
    G = warpArray(0.1 * ones(250000, 1));
    same(sum(G), 25000, 4);
    same(sum(single(G)), single(25000), 4);
    same(sum(reshape(single(G), 2, []), 2), single([12500; 12500]), 4);
    G = warpArray(randn(100001, 1));
    first = sum(G);
    for threads = [1, 2, 5, 1, 2, 5]
        keep = setting('Threads', threads);
        assert(sum(G), first);
        clear keep;
    end
end

function test_bad_options()
    G = warpArray(magic(3));
    for dimension = {0, -1, 1.5, NaN, [1, 1], [], {1}, 'rows', 1i}
        raises('argument', @() sum(G, dimension{1}), 'sum');
    end
    raises('argument', @() max(G, 1, 2));
    raises('argument', @() max(G, 'all'));
    fail('[m, i] = max(G, G)', 'one output');
    same(sum(G, 1e15), magic(3));
end

function test_large_arrays_of_awkward_shapes()
    % Each has its own kernel: short columns, few rows, odd sizes and views that start off a word.
    values = randi(200, 2^17 + 9000, 1);
    for x = {uint8(values), single(values), values > 199}
        for shape = {[3, 43700], [16, 8200], [43701, 3], [379, 367], [5, 7001, 4]}
            whole = reshape(x{1}(1:prod(shape{1})), shape{1});
            [G, inside] = deal(warpArray(whole), {2:rows(whole), ':', ':'});
            for dimension = 1:2
                same(sum(G, dimension), sum(whole, dimension));
                [m, i] = max(G, [], dimension);
                assert(nthargout(1:2, @gather, m, i), nthargout(1:2, @max, whole, [], dimension));
                if isinteger(whole)
                    same(sum(G(inside{:}).^2, dimension), sum(whole(inside{:}).^2, dimension));
                end
            end
        end
    end
end

function test_narrow_integers_at_the_edges_of_their_sums_and_positions()
    for name = {'int8', 'uint8', 'int16', 'uint16'}
        for count = 2^16 + [0, 1, 2]
            x = repmat(intmin(name{1}), count, 2);
            x(end, 1) = intmax(name{1});
            x(1:end - 1, 2) = intmax(name{1});
            G = warpArray(x);
            same(sum(G, 'double'), sum(double(x)));
            for f = {@min, @max}
                [m, i] = f{1}(G);
                assert(nthargout(1:2, @gather, m, i), nthargout(1:2, f{1}, x));
            end
        end
    end
end

function test_a_sum_has_the_same_bits_fused_or_stored()
    for shape = {[131101, 1], [3, 50001], [301, 457]}
        G = warpArray(uint8(randi(255, shape{1})));
        for dimension = 1:2
            assert(isequal(sum(single(G) / 7, dimension), sum(warpmex.wait(single(G) / 7), dimension)));
        end
    end
end

function test_sums_of_narrow_values_made_double()
    mask = rand(37, 41) > 0.6;
    for x = {mask, int8(127 * randn(37, 41)), uint16(65535 * rand(37, 41))}
        agree({@(x) sum(double(x), 2), @(x) sum(abs(double(x)).^2), @(x) mean(double(x))}, x);
    end
    for exponent = {4, 0.5, 0, -1, NaN, Inf, single(2), double(1:41 > 9)}
        agree(@(x) sum(abs(x).^exponent{1}), {mask});
    end
    same(sum(warpArray(mask(:, 1)).^(2 * warpArray.ones(1, 3))), repmat(nnz(mask(:, 1)), 1, 3));
    same(sum(double(warpArray(int8([100, 100]))), 'native'), 200);
end

function test_long_segments_that_warps_share()
    for shape = {[1025, 3], [4099, 2], [130, 17], [129, 83, 2], [5, 4001], [259, 67]}
        x = single(randi(50, shape{1}));
        agree({@sum, @(x) sum(x, 2), @(x) nthargout(2, @max, x), @(x) nthargout(2, @min, x, [], 2)}, {x});
    end
end

function test_any_and_all_look_as_far_as_they_must()
    for place = [1, 16, 17, 1040, 1041, 9001]
        x = false(9001, 40);
        x(place, 2:end) = true;
        agree({@any, @(x) all(~x), @(x) any(x', 2), @(x) all(~x', 2)}, {x});
        agree({@(x) any(x', 2), @(x) all(~x', 2)}, {x(:, 2:end)});
    end
    raises('domain', @() any(sqrt(warpArray([ones(5000, 1); -1]))), 'element 5001');
end

function test_columns_of_bytes_of_many_lengths()
    x = uint8(randi(255, 9000, 3));
    for count = [9:35, 63:66, 511:514, 527, 1000, 2047:2050, 2100, 8193:8210]
        agree({@sum, @(x) nthargout(2, @max, x), @(x) nthargout(2, @min, x(:))}, {x(1:count, :)});
    end
end

function test_very_many_short_columns_of_bytes()
    % The slice starts inside a word, and the last block has few columns.
    for count = [17, 100, 131, 999, 3001]
        x = uint8(randi(255, count, ceil(2^17 / count) + 1));
        agree({@sum, @(x) nthargout(2, @max, x(:, 2:end)), @(x) sum(x > 99)}, {x});
    end
    agree({@min, @(x) sum(x(:, 2:end))}, {int8(double(x) - 128)});
    agree({@sum, @all}, {x > 1});
end
