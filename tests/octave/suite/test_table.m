function tests = test_table()
    % Forms of the functions that are written once, in the library's table.
    tests = localfunctions();
end

function count = crossings(f)
    % How often a call enters the MEX file. Its result is kept, since freeing it is one more.
    profile('clear');
    profile('on');
    result = f();
    profile('off');
    calls = profile('info').FunctionTable;
    count = sum([calls(strcmp({calls.FunctionName}, 'warpmex')).NumCalls]);
end

function test_no_call_crosses_twice()
    [A, v, one] = deal(warpArray([4, 1; 1, 3]), warpArray([1; 2]), warpArray(1));
    calls = {@() accumarray(A, 1), @() bsxfun(@plus, A, v), @() chol(A), @() conv(v, v), @() conv2(v, v, A), ...
             @() diag(A), @() diff(A, 2), @() dot(v, v), @() filter(1, [2, 1], A), @() find(A, 1), @() inv(A), ...
             @() kron(A, v), @() linspace(0, one), @() A \ v, @() A^-3, @() A / A, @() norm(v), ...
             @() pagefun(@inv, A), @() pagemtimes(A, 'transpose', A, 'none'), @() std(A), @() trace(A), ...
             @() var(A, 1, 2), @() vecnorm(A), @() circshift(A, 1)};
    assert(cellfun(@crossings, calls) <= 1);
    assert(crossings(@() warpmex.stats()), 1);
end

function test_flips_shifts_and_grids()
    like_host({'y = flip(x, 3)', 'y = rot90(x, 2)', 'y = rot90(x, -1)', 'y = rot90(x, 4)', 'y = circshift(x, -7, 2)', ...
               'y = circshift(x, 0)', 'y = ifftshift(x)', 'y = fftshift(x, 1)', 'y = shiftdim(x, -2)', 'y = shiftdim(x, 5)', ...
               '[a, n] = shiftdim(x); y = a + n', 'y = circshift(x, 0.5) % argument'}, ...
              {randi(9, 1, 5), int8(randi(9, 4, 5)), rand(3, 5, 2) > 0.5, randi(9, 1, 1, 3), 5});
    like_host({'y = meshgrid(x)', '[~, ~, y] = meshgrid(x)', '[a, b, c] = meshgrid(x, 1:2, x''); y = a + 10 * b - c', ...
               'y = ndgrid(x)', '[~, y] = ndgrid(x)', 'y = ndgrid([x; x]) % size'}, {[3, 1, 4]});
    [~, rows_only] = meshgrid(warpArray(1:3), 1:2);
    assert(class(rows_only), 'double');
end

function test_a_cell_of_values_can_be_dealt_out()
    eval('[a, b] = num2cell(warpArray([4, 5])){:};');
    assert([a, b], [4, 5]);
end

function test_forms_that_fall_back_say_which()
    G = warpArray([1, 2; 3, 4; 5, 7]);
    raises('unsupported', @() std(G, [1; 2; 3]), 'std: ', 'vector of weights');
    raises('unsupported', @() G / ones(3, 2), 'mrdivide: ', 'full rank');
    raises('unsupported', @() norm(G, 3), 'norm: ', 'this norm');
    warpmex.config('Fallback', 'quiet');
    like_host({'y = norm(x, 3)', 'y = x / ones(3, 2)', 'y = sort(x * 1i + 1)', 'y = diag(x(:, 1), 3, 4)', ...
               'y = accumarray({x(:, 1), x(:, 2)}, x(:, 1), [], @median)', 'y = (x'' * x)^0.5', ...
               'y = linspace(x(:, 1), 9, 3)'}, {gather(G)});
    assert(growth('HostFallbacks', @() norm(G, 3)), 1);
    like_host({'y = pow2(x, x)', 'y = pow2(3, x)', 'y = bitshift(x, 2, 15)', 'y = bitcmp(uint8(x), 4)', 'y = vec(x, 2)'}, ...
              {gather(G)});
    same(norm(warpArray(speye(2)), 'rows'), [1; 1]);
end

function test_functions_of_the_users_own_reach_the_interpreter()
    A = rand(2, 2, 3) + full(eye(2));
    same(pagefun(@(a, b) a * b, warpArray(A), 2 * ones(1, 1, 1, 2)), repmat(2 * A, 1, 1, 1, 2));
    same(pagefun(@trace, warpArray(A)), A(1, 1, :) + A(2, 2, :));
    same(pagefun(@minus, warpArray(A), [1, 2]), A - [1, 2]);
    same(bsxfun(@hypot, warpArray(3), 4), -1);
    assert(cast(warpArray([104, 105]), 'like', 'a'), 'hi');
    same(cast(warpArray([1, 2]), 'like', single(1i)), complex(single([1, 2])));
end

function answer = hypot(~, ~)
    % A local function wins over the method of that name.
    answer = -1;
end

function test_moments_and_sequences()
    [deviation, centre] = std(warpArray([1, NaN, 3]), 0, 'omitmissing');
    same([deviation, centre], [sqrt(2), 2]);
    like_host({'y = dot(x, double(x))', 'y = dot(x, x)'}, {uint8([10, 10, 10]), int8([100, 100])});
    near(warpArray.logspace(0, pi, 3), logspace(0, pi, 3), 4 * eps());
    assert(size(warpArray.randperm(9, 4)), [1, 4]);
    raises('argument', @() warpArray.sum(1), 'warpArray.sum');
    assert(size_equal(warpArray(ones(1, 2)), {1, 2}, struct('a', {1, 2}), 'ab') && ~size_equal(warpArray(1), cell(1, 5000)));
end
