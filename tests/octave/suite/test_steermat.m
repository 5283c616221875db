function tests = test_steermat()
    tests = localfunctions();
end

function test_reference_values()
    table = [reference_table('steering2d'); reference_table('steering2d_high')];
    for order = unique(table(:, 1))'
        entries = table(table(:, 1) == order, :);
        [angles, ~, page] = unique(entries(:, 2));
        S = warpmex.steermat(angles, order);
        values = S(sub2ind([order + 1, order + 1, numel(angles)], entries(:, 3), entries(:, 4), page(:)));
        near(values(:), entries(:, 5), (order + 2) * 2e-16);
    end
end

function test_every_entry_is_written_and_orthogonal()
    for order = [1, 2, 3, 4, 5, 8, 9, 17, 32, 64, 128, 345]
        angles = randn(1, ceil(3000 / order^2) + 2) * 3;
        S = warpmex.steermat(angles, order);
        for k = 1:numel(angles)
            near(S(:, :, k)' * S(:, :, k), eye(order + 1), (order + 2) * 1e-15);
        end
        near(S(:, :, 1) * S(:, :, 2), warpmex.steermat(angles(1) + angles(2), order), (order + 2) * 4e-15);
    end
end

function test_single_is_the_rounded_double()
    angles = single(randn(2, 3));
    for order = [2, 8, 200]
        near(warpmex.steermat(warpArray(angles), order), single(warpmex.steermat(double(angles), order)), 6e-8);
    end
end

function test_shapes_and_places()
    S = warpmex.steermat(warpArray([0.3, NaN]) * 1, 1);
    assert(class(S), 'warpArray');
    same(S, cat(3, [cos(0.3), sin(0.3); -sin(0.3), cos(0.3)], NaN(2)), 2);
    same(warpmex.steermat([], 3), zeros(4, 4, 0));
    % Below the diagonal stands minus the sine, which is -0.
    same(warpmex.steermat(int8(0), 2) + 0, full(eye(3)));
end

function test_bad_arguments()
    raises('limit', @() warpmex.steermat(1, 1025), '1024');
    for order = {-1, 2.5, NaN, [1, 2], 'a', {2}, Inf}
        raises('argument', @() warpmex.steermat(1, order{1}), 'order');
    end
    raises('type', @() warpmex.steermat(1i, 2));
    raises('type', @() warpmex.steermat('ab', 2));
    raises('argument', @() warpmex.steermat(1));
    raises('outOfMemory', @() warpmex.steermat(zeros(1e6, 1), 1024), 'bytes');
end
