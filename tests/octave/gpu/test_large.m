function tests = test_large()
    % These need a GPU with 40 GB.
    tests = localfunctions();
end

function test_indices_past_32_bits()
    for count = [2^31 + 2, 2^32 + 6]
        x = false(count, 1);
        x(end) = true;
        G = warpArray(x);
        assert(nthargout(1:2, @max, G), {true, count});
        assert([sum(G), nnz(~G)], [1, count - 1]);
        same(sum(reshape(~G, 2, []), 2), count / 2 - [0; 1]);
        assert(nthargout(1:2, @min, warpmex.wait(uint8(5) - G)), {uint8(4), count});
    end
end

function test_a_single_sum_does_not_stall()
    assert(sum(warpArray(ones(2^24 + 8, 1, 'single'))), single(2^24 + 8));
end

function test_a_scan_past_32_bits()
    count = 2^32 + 6;
    x = zeros(count, 1, 'uint8');
    x([1, count - 1]) = [3, 4];
    running = warpmex.scan(@plus, warpArray(x));
    assert(sum(running), 3 * count + 8);
end

function test_running_sums_past_31_bits()
    count = 2^31 + 9;
    assert(isequal(cumsum(warpArray.ones(1, count)), warpArray.colon(1, count)));
end

function test_a_long_running_sum_is_repeatable_and_never_falls()
    x = warpmex.wait(warpArray.rand(2^28 + 3, 1, 'single').^40);
    first = cumsum(x);
    assert(all(diff(first) >= 0));
    same(first(end), single(sum(double(x))), 16);
    for turn = 1:5
        assert(isequal(cumsum(x), first));
    end
end

function test_a_long_sort_is_stable()
    x = single(randi(5000, 3e6, 1)) / 7;
    agree({@sort, @(x) nthargout(2, @sort, x, 'descend'), @(x) nthargout(2, @sort, double(x))}, {x});
end

function test_positions_of_bytes_past_24_bits()
    for rows = [1, 3, 16]
        x = zeros(rows, 2^24 + 9, 'int8');
        x(:, [5, end - 1]) = -128;
        x(end, [end - 3, end]) = 127;
        agree({@(x) nthargout(2, @max, [x; x(end, :)], [], 2), @(x) nthargout(2, @min, [x; x(1, :)], [], 2)}, {x});
        [value, column] = max(warpArray(x), [], 2);
        assert({gather(value(end)), gather(column(end))}, {int8(127), 2^24 + 6});
    end
end

function test_reductions_of_random_shapes()
    rand('state', 8);
    classes = {'uint8', 'logical', 'single', 'int16', 'double'};
    for trial = 1:60
        count = 2^(10 + 14 * rand());
        cuts = sort([rand(1, 2), 1]).^2;
        shape = max(2, round(count.^diff([0, cuts])));
        x = cast(floor(2.1 * rand(shape(randperm(3))).^4), classes{mod(trial, 5) + 1});
        [G, inside] = deal(warpArray(x), {randi(2):rows(x), ':', ':'});
        [G, x, dimension] = deal(G(inside{:}), x(inside{:}), randi(3));
        label = sprintf('%s %s along %d', class(x), mat2str(size(x)), dimension);
        same(sum(G, dimension), sum(x, dimension), 0, label);
        [m, i] = max(G, [], dimension);
        assert(isequal(nthargout(1:2, @gather, m, i), nthargout(1:2, @max, x, [], dimension)), label);
    end
end

function test_powers_of_huge_arrays()
    x = single(mod(1:2^24 + 3, 5));
    for exponent = {2, 3, single(4), 2.5, 5}
        agree({@(x) x.^exponent{1}, @(x) x.^2 + x.^exponent{1}, @(x) int32(x).^exponent{1}}, {x}, 4);
    end
end
