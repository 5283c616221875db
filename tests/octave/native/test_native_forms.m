function tests = test_native_forms()
    % What Octave lets its native value do, and no class in M.
    tests = localfunctions();
end

function test_the_native_value_is_in_use()
    device = warpmex.device();
    found = warpmex.doctor();
    assert(device.Native && found(end).Ok);
    G = warpArray(1:3);
    assert({class(G), typeinfo(G), isobject(G), isa(G, 'numeric')}, {'warpArray', 'class', true, true});
    assert(evalc('try, G(1).handle; catch, disp(1); end'), sprintf('1\n'));
end

function test_creators_give_what_the_m_class_does()
    for call = {'zeros', 'ones', 'rand', 'randn', 'randi', 'randperm'
                {2, 3}, {2, 'int8'}, {[2, 3]}, {3, 'single'}, {9, 2}, {5, 3}}
        warpmex.seed(1);
        expected = gather(subsref(warpArray(), substruct('.', call{1}, '()', call{2}, '()', {':', ':'})));
        warpmex.seed(1);
        same(warpArray.(call{1})(call{2}{:}), expected);
    end
    raises('argument', @() warpArray.randperm(-1));
end

function answer = choice(value, label)
    switch value
        case label
            answer = true;
        otherwise
            answer = false;
    end
end

function test_switch_compares_values()
    for pair = {2, 2, [1, 2], [1, 2], [], 1; 2, 3, [1, 2], [1, 3], [], [1, 1]}
        expected = choice(pair{:});
        assert([choice(warpArray(pair{1}), pair{2}), choice(pair{1}, warpArray(pair{2}))], [expected, expected]);
    end
    assert(choice(warpArray(3), {1, 3}));
end

function test_cellfun_by_name_sees_the_array()
    hosts = {[], 1:3, true(2, 2, 2), 1i};
    arrays = cellfun(@warpArray, hosts, 'UniformOutput', false);
    for name = {'isempty', 'isnumeric', 'islogical', 'isreal', 'length', 'ndims', 'numel', 'prodofsize'}
        assert(cellfun(name{1}, arrays), cellfun(name{1}, hosts));
    end
    assert(cellfun('size', arrays, 2), [0, 3, 2, 1]);
end

function array = assigned(array, values)
    array(2) = values;
end

function test_only_a_literal_deletes()
    G = warpArray(1:3);
    raises('size', @() assigned(G, zeros(0, 0)));
    G(2) = [];
    same(G, [1, 3]);
end

function test_loops_and_host_arrays_take_values()
    [host, columns] = deal(magic(3), {});
    for column = warpArray(host)
        columns{end + 1} = gather(column);
    end
    assert(columns, num2cell(host, 1));
    total = 0;
    for k = 1:warpArray(4)
        total = total + k;
    end
    assert(total, 10);
    host(2, :) = warpArray(1:3) * 2;
    assert(host(2, :), [2, 4, 6]);
    assert(host(warpArray([true; false; true])), [8; 4]);
    fresh(2:3) = warpArray(single([4, 5]));
    same(fresh, single([0, 4, 5]));
end

function test_a_host_array_takes_values_as_it_takes_its_own()
    kinds = {true(1, 2), 'ab', 1:2, single([1, 2]), int8([1, 2]), [1i, 2], true, 7, [], sparse([true, false]), eye(2)};
    for target = kinds
        for value = {true, 65, single(66), uint8(67), 1i}
            assert(outcome(target{1}, warpArray(value{1})), outcome(target{1}, value{1}));
        end
    end
    assert(cellfun(@(G) G > 1, {warpArray(1), warpArray(2)}), [false, true]);
end

function found = outcome(target, value)
    try
        evalc('target(2) = value;');
        found = {class(target), target};
    catch
        found = 'an error';
    end
end

function test_a_failed_join_is_never_kept_as_a_value()
    G = warpArray(1:3);
    for join = {@(k) [G; 1:k], @(k) vertcat(G, 1:k), @(k) feval(@() [G; 1:k])}
        joined = cellfun(join{1}, {2}, 'UniformOutput', false, 'ErrorHandler', @(varargin) 7);
        assert(joined, {7});
    end
end

function test_brackets_and_cell2mat()
    G = warpArray([5, 6]);
    same([G; 1, 2], [5, 6; 1, 2]);
    raises('size', @() [G; 1, 2, 3], '1x2', '1x3');
    raises('size', @() cellfun(@vertcat, {G}, {1}, 'UniformOutput', false));
    same(cell2mat({G, G; G + 1, G + 2}), [5, 6, 5, 6; 6, 7, 7, 8]);
    made = zeros(2, 3, class(G));
    assert(class(made), 'warpArray');
    same(made, zeros(2, 3));
end

function test_increments_stay_on_the_device()
    G = warpArray(1:3);
    kept = G;
    eval('G++; G += G; --G; G .*= 2;');
    assert(class(G), 'warpArray');
    same(G, [6, 10, 14]);
    same(kept, 1:3);
end

function test_handles_and_ignored_results()
    G = warpArray([3, 9, 4]);
    assert(feval(@mean, G), 16 / 3);
    [~, at] = max(G);
    assert(at, 2);
    keep = setting('Fallback', 'quiet');
    [~, state] = filter(1, [1, 2], G);
    [~, expected] = filter(1, [1, 2], [3, 9, 4]);
    same(state, expected);
end

function test_a_built_in_with_no_method_obeys_fallback()
    G = warpArray([1, 2]);
    keep = setting('Fallback', 'error');
    raises('unsupported', @() isindex(G), 'isindex');
    assert(evalc('warning(''%d and %d'', G)')(1:16), 'warning: 1 and 2');
    held = struct('array', G);
    assert(~ischar(G) && ~iscell(G) && isa(held.array, 'warpArray'));
    warpmex.config('Fallback', 'quiet');
    assert(growth('HostFallbacks', @() assert_true(isindex(G) && ~isindex(-G))), 2);
end

function answer = assert_true(answer)
    assert(answer);
end

function test_gather_keeps_what_it_is_given()
    [a, b, c] = gather(complex(warpArray([1, 2]), 0), 'text', warpArray(int8(3)));
    assert({iscomplex(a), b, c}, {true, 'text', int8(3)});
end

function test_users_methods_and_functions_still_win()
    [folder, remove] = new_folder();
    mkdir(fullfile(folder, '@warpArray'));
    mkdir(fullfile(folder, '@child'));
    files = {'@warpArray/minus.m', 'function c = minus(a, b)\n c = "mine";\nend\n'
             '@child/child.m', 'function c = child(G)\n c = class(struct("tag", cell(1, 8)), "child", G);\nend\n'
             '@child/plus.m', 'function c = plus(a, b)\n c = "child";\nend\n'
             'randn.m', 'function c = randn(varargin)\n c = "mine";\nend\n'};
    for k = 1:size(files, 1)
        file = fopen(fullfile(folder, files{k, 1}), 'w');
        fprintf(file, files{k, 2});
        fclose(file);
    end
    in_new_octave(sprintf(['G = warpArray(1:3); same(G - 1, 0:2); addpath("%s"); ', ...
                           'assert({G - 1, randn(2)}, {"mine", "mine"}); ', ...
                           'c = child(G); assert(isa(c, "warpArray")); assert(c + G, "child"); ', ...
                           'rmpath("%s"); same(G - 1, 0:2); clear all; same(warpArray(1:3) - 1, 0:2)'], folder, folder));
end

function test_octave_exits_while_a_solver_holds_an_array()
    in_new_octave('G = warpArray(2); assert(quad(@(x) gather(G) * x, 0, 1), 1, 1e-9)');
end

function test_either_class_loads_what_the_other_saved()
    [folder, remove] = new_folder();
    [file, G] = deal(fullfile(folder, 'saved'), warpArray(single(magic(3))));
    for format = {'-v7', '-text', '-binary', '-zip', '-hdf5'}
        save(format{1}, file, 'G');
        in_new_octave(sprintf('load("%s"); same(G + 1, single(magic(3) + 1))', file), 'WARPMEX_NATIVE=0');
    end
    in_new_octave(sprintf('G = warpArray(1:3); save("-v7", "%s", "G")', file), 'WARPMEX_NATIVE=0');
    loaded = load(file);
    same(loaded.G, 1:3);
end
