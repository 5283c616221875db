function tests = test_arithmetic()
    tests = localfunctions();
end

function functions = comparisons()
    functions = {@eq, @ne, @lt, @le, @gt, @ge};
end

function test_floats_and_logicals()
    for pair = {'double', 'single', 'single', 'logical', 'single', 'logical'; ...
                'double', 'single', 'double', 'double', 'logical', 'logical'}
        operands = {edge_values(pair{1}), edge_values(pair{2})'};
        agree([{@plus, @minus, @times, @rdivide, @ldivide, @min, @max}, comparisons()], operands);
    end
end

function test_integers_saturate_and_round()
    for name = integer_classes()
        x = edge_values(name{1});
        agree([{@plus, @minus, @times, @rdivide, @min, @max, @(a, b) -a + b, @(a, b) abs(a) + sign(b)}, ...
               comparisons()], {x, x'});
        agree({@bitand, @bitor, @bitxor}, {x, flipud(x)});
        agree({@mod, @rem}, {x(x ~= intmin(name{1}) | x == 0), x'});
    end
    same(warpArray(uint8(250)) + uint8(10), uint8(255));
    same(warpArray(int32([7, -7, 1, 0])) ./ int32([2, 2, 0, 0]), int32([4, -4, intmax(), 0]));
    same(mod(warpArray(intmin('int64')), int64([-1, 3])), int64([0, 1]));
end

function test_integers_with_floats()
    functions = [{@plus, @minus, @times, @rdivide, @ldivide, @(a, b) b - a, @(a, b) b < a, @min}, comparisons()];
    for name = {'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32'}
        agree(functions, {edge_values(name{1}), edge_values('double')'});
    end
    agree(functions, {edge_values('int32'), edge_values('single')'});
    agree(functions, {edge_values('int8'), [true, false]});
end

function test_64_bit_integers_are_exact()
    % Octave 7 is itself off by one at the very ends of the range, so those are spelled out below.
    doubles = [0, 1, -1, 2, -3, 0.25, 1024, 2^53, 2^62, 1e300, 1e-300, Inf, -Inf];
    for name = {'int64', 'uint64'}
        x = [edge_values(name{1}); cast(2^53, name{1}) + 1];
        x = x(x ~= intmin('int64'));
        agree([{@plus, @minus, @times, @rdivide, @(a, b) b - a}, comparisons()], {x, doubles});
        agree({@plus, @minus, @times, @rdivide, @ldivide}, {cast([0; 1; -1; 5; -7; 100], name{1}), [0.5, -1.5, 0.3, 10]});
    end
    [top, bottom] = deal(intmax('int64'), intmin('int64'));
    same(warpArray(bottom) + [2^63, 2^64, Inf], [0, top, top]);
    same([-3, 0] - warpArray(bottom), [top - 2, top]);
    same(2^64 - warpArray(uint64([5, 0])), intmax('uint64') - [4, 0]);
    same(warpArray([top, bottom, bottom + 1]) < [2^63, -2^63, -2^63], [true, false, false]);
    same(warpArray([top, bottom]) == [2^63, -2^63], [false, true]);
    big = warpArray(int64(2)^62 + 1);
    same(big .* [1.5, -0.5], [int64(3) * 2^61 + 2, -int64(2)^61 - 1]);
    same([2^100, 2^124] ./ big, [int64(2)^38, int64(2)^62 - 1]);
    same(big ./ [3, 0.75], [0x1555555555555555s64 + 1, 0x5555555555555555s64 + 2]);
end

function test_comparisons_between_integer_classes()
    for pair = {'int8', 'uint32', 'int64', 'uint64', 'uint64'; 'uint8', 'int16', 'uint64', 'int8', 'uint16'}
        agree(comparisons(), {edge_values(pair{1}), edge_values(pair{2})'});
    end
    same(max(warpArray(int8([5, 9])), int16(7)), int16([7, 9]));
end

function test_mod_and_rem_of_floats()
    for name = {'double', 'single'}
        agree({@mod, @rem}, {edge_values(name{1}), edge_values(name{1})'});
    end
    agree({@mod, @rem}, {edge_values('uint8'), [0, 3, 2.6, -3]});
    same(mod(warpArray([5, 0.3, 5]), [0, 0.1, Inf]), [5, 0, NaN]);
end

function test_logical_operators()
    agree({@and, @or, @xor, @(a, b) ~a | b}, {[0; 2; -Inf], int8([0, 1, -5])});
    agree({@and, @or, @xor}, {[0; 1i; 2], [true, false]});
    raises('domain', @() ~warpArray([1, NaN]), 'not', 'element 2');
    raises('domain', @() warpArray([NaN, 1]) & 1);
end

function test_bit_operations()
    agree({@bitand, @bitor, @bitxor}, {[0, 5, 2^40 + 3, 2^53 - 1], [1, 6, 2^40, 12345]});
    for name = {'double', 'uint8', 'int16', 'uint64'}
        agree({@bitshift, @(a, ~) bitcmp(a)}, {cast(repmat([0; 1; 5; 100], 1, 6), name{1}), repmat([-9, -2, 0, 1, 3, 7], 4, 1)});
    end
end

function test_complex_operators()
    z = complex(randn(12, 1), randn(12, 1));
    z(1:5) = [3 + 4i, -5, 5, 1e150i, 1e-150];
    for name = {'double', 'single'}
        z = z(isfinite(cast(z, name{1})) & cast(z, name{1}) ~= 0);
        operands = {cast(z, name{1}), cast(z.', name{1})};
        agree([{@plus, @minus, @times, @min, @max, @(a, b) real(a) - b, @(a, b) a .* imag(b)}, comparisons()], operands);
        agree({@rdivide, @(a, b) real(a) ./ b, @(a, b) a ./ abs(b)}, operands, 4);
    end
    same(warpArray([1 + 1i, 1i]) ./ complex([0, 0], [0, 0]), [complex(Inf, Inf), NaN]);
    same(max(warpArray(complex(-5, 0)), 2), complex(-5, 0));
end

function test_scalars_and_characters_as_operands()
    agree({@(x) x * 2, @(x) 2 * x, @(x) x / 4, @(x) 4 \ x, @(x) x + 'a', @(x) x + true, @(x) +x}, {rand(3, 4)});
    same(warpArray(3)^2, 9);
    same(warpArray(single(16777216)) == 16777217, true);
end

function test_implicit_expansion()
    for pair = {[5, 1], [4, 3, 2], [1, 1], [3, 1, 4], [0, 3], [8, 4]; [1, 7], [1, 3], [2, 3], [1, 5, 1, 2], [1, 3], [8, 1]}
        agree(@(a, b) a .* b - b, {rand(pair{1}), rand(pair{2})});
    end
end

function test_classes_that_do_not_mix()
    raises('type', @() warpArray(int8(1:2)) + int16(1), 'plus', 'int8', 'int16');
    raises('type', @() warpArray(int32(1:2)) + 1i, 'complex');
    raises('type', @() mod(warpArray([1i, 2]), 2), 'mod');
end
