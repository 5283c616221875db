function tests = test_in_place()
    % Assignment costs its own size, and never shows through another name.
    tests = localfunctions();
end

function array = swap_rows(array)
    for i = 1:20
        kept = array(i, :);
        array(i, :) = array(i + 1, :);
        array(i + 1, :) = kept;
    end
end

function array = collect_rows(array)
    total = 0;
    for i = 1:20
        total = total + array(i, :);
        array(i, :) = 0;
    end
    array(end, :) = total;
end

function array = clear_listed(array)
    for i = 1:20
        array([1, 7, 9] + i) = 0;
    end
end

function array = clear_masked(array)
    for i = 1:20
        array(:, [false(1, i), true]) = i;
    end
end

function test_small_assignments_do_not_copy_the_array()
    host = rand(300);
    for loop = {@swap_rows, @collect_rows, @clear_listed, @clear_masked}
        G = warpArray(host);
        % G has two names here, so the first assignment must copy.
        assert(growth('AllocatedBytes', @() loop{1}(G)) < 3 * sizeof(host), func2str(loop{1}));
        same(loop{1}(G), loop{1}(host));
        same(G, host);
    end
end

function test_small_slices_do_not_keep_their_sources()
    host = round(100 * rand(300));
    [G, before, rows] = deal(warpArray(host), counter('LiveBytes'), cell(1, 20));
    for i = 1:20
        G = G + 1;
        rows{i} = G(1, :);
        warpmex.wait(G);
    end
    assert(counter('LiveBytes') - before < 4 * sizeof(host));
    same(vertcat(rows{:}), host(1, :) + (1:20)');
end

function test_a_growing_sum_reuses_its_memory()
    [x, y] = deal(warpArray(zeros(300)), warpArray(ones(300)));
    before = counter('LiveBytes');
    for i = 1:200
        eval('x += y;');
    end
    same(x, 200 * ones(300));
    assert(counter('LiveBytes'), before);
end

function array = smoothed(array)
    for step = 1:5
        centre = array(2:end - 1, :);
        array(2:end - 1, :) = centre + array(1:end - 2, :);
    end
end

function test_a_named_slice_costs_one_copy()
    host = round(9 * rand(300));
    G = warpArray(host);
    assert(growth('AllocatedBytes', @() smoothed(G)), 5 * sizeof(host));
    same(smoothed(G), smoothed(host));
end

function values = shared_assignments(place)
    a = place(magic(6));
    [copy, part, pending, in_cell, in_struct.a, captured] = deal(a, a(2:3, :), a * 2, {a}, a, @() a);
    a(2, :) = -1;
    in_cell{1}(:, 1) = 7;
    in_struct.a(in_struct.a > 30) = 0;
    a(2:end, :) = a(1:end - 1, :);
    a(end:-1:1) = a;
    a([3, 1, 2], :) = a(1:3, :) + 1;
    a(2:5, 2:5) = a(2:5, 2:5) * 2 + 1;
    named = a(:, 2:3) - 5;
    a(:, 2:3) = named;
    a(1, 2) = 99;
    inner = a(3:6, :) * 3;
    a(3:6, :) = inner + 1;
    values = {named, inner, a, copy, part, pending, in_cell{1}, in_struct.a, captured()};
end

function test_other_names_keep_their_values()
    cellfun(@same, shared_assignments(@warpArray), shared_assignments(@(x) x));
end

function test_a_failed_assignment_loses_nothing()
    G = warpArray(magic(4));
    for bad = {sqrt(warpArray(-ones(1, 4))), 1:3; 'warpmex:domain', 'warpmex:size'}
        identifier = '';
        try
            G(2, :) = bad{1};
        catch problem
            identifier = problem.identifier;
        end
        assert(identifier, bad{2});
        same(G, magic(4));
    end
end
