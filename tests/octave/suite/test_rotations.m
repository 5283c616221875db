function tests = test_rotations()
    tests = localfunctions();
end

function C = pages_times(A, B)
    C = permute(sum(permute(A, [1, 4, 3, 2]) .* permute(B, [4, 2, 3, 1]), 4), [1, 2, 3]);
end

function R = about(axis, angle)
    R = eye(3);
    others = mod(axis + [0, 1], 3) + 1;
    R(others, others) = [cos(angle), -sin(angle); sin(angle), cos(angle)];
end

function R = awkward_rotations()
    % Random ones, half turns, quarter turns and a tiny one.
    axes = [eye(3); 1, 1, 0; -1, 2, 3];
    R = warpmex.axang2rotm([randn(40, 4); axes, pi * ones(5, 1); axes, pi / 2 * ones(5, 1); 1, 2, 3, 1e-9; 1, 0, 0, 0]);
end

function test_wigner_reference_values()
    table = reference_table('wignerd');
    for j = unique(table(:, 1))'
        entries = table(table(:, 1) == j, :);
        [angles, ~, page] = unique(entries(:, 2));
        d = warpmex.wignerd(j, angles);
        values = d(sub2ind([2 * j + 1, 2 * j + 1, numel(angles)], j - entries(:, 3) + 1, j - entries(:, 4) + 1, page(:)));
        near(values(:), entries(:, 5), (2 * j + 2) * 2e-16);
    end
    d = warpmex.wignerd(512, 1);
    near(d' * d(:, 300), double((1:1025)' == 300), 1e-12);
    raises('limit', @() warpmex.wignerd(512.5, 1), '512');
    raises('argument', @() warpmex.wignerd(0.3, 1));
end

function test_the_full_wigner_matrix()
    m = (1.5:-1:-1.5)';
    raise = diag(sqrt(1.5 * 2.5 - m(2:end) .* (m(2:end) + 1)), 1);
    D = gather(warpmex.wignerd(1.5, warpArray([0.3, -2]), 0.8, [1.1, 4]));
    near(D(:, :, 2), diag(exp(2i * m)) * expm(-0.8 * (raise - raise') / 2) * diag(exp(-4i * m)), 2e-15);
    assert(class(warpmex.wignerd(1, single(1), 2, 3)), 'single');
end

function test_3d_reference_values()
    table = reference_table('steering3d');
    for order = 1:6
        entries = table(table(:, 1) == order, :);
        S = warpmex.steermat3(reshape(entries(:, 2:10)', 3, 3, []), order);
        near(S(sub2ind(size(S), entries(:, 11), entries(:, 12), (1:rows(entries))')), entries(:, 13), (order + 2) * 2e-16);
    end
end

function test_3d_laws()
    A = awkward_rotations();
    A(:, 3, 1:2:end) = -A(:, 3, 1:2:end);
    B = flip(A, 3);
    for order = [0, 1, 2, 3, 4, 7, 10]
        S = warpmex.steermat3(A, order);
        near(pages_times(S, permute(S, [2, 1, 3])), repmat(eye(rows(S)), 1, 1, size(A, 3)), 5e-14);
        near(warpmex.steermat3(pages_times(A, B), order), pages_times(flip(S, 3), S), 5e-14);
        Q = randn(rows(S), 4, 13);
        P = warpmex.steer3(warpArray(Q), A);
        near(P, reshape(pages_times(S, reshape(Q, rows(S), 1, [])), size(Q)), 5e-14);
        near(warpmex.steer3(P, A, 'inverse'), Q, 5e-14);
    end
    Q = randn(10, 70, 'single');
    near(warpmex.steer3(Q, A(:, :, 1)), warpmex.steermat3(single(A(:, :, 1)), 3) * Q, 5e-6);
end

function test_3d_errors()
    R = repmat(eye(3), 1, 1, 50);
    R(1, 2, 37) = 0.01;
    raises('domain', @() warpmex.steer3(ones(6, 50), R), 'not orthogonal', 'element 37');
    raises('size', @() warpmex.steer3(ones(5, 50), R), 'channels');
    raises('size', @() warpmex.steer3(ones(6, 49), R));
    raises('limit', @() warpmex.steermat3(R, 11), '10');
    raises('limit', @() warpmex.steer3(ones(78, 1), eye(3)), '10');
    raises('domain', @() warpmex.rotm2quat(R), 'not orthogonal');
    raises('domain', @() warpmex.rotm2eul(-eye(3)), 'reflection');
    raises('argument', @() warpmex.eul2rotm([1, 2, 3], 'XXY'), 'XXY');
    raises('size', @() warpmex.quat2rotm([1, 2, 3]), 'Px4');
end

function test_all_twelve_euler_sequences()
    for name = {'XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX', 'XYX', 'XZX', 'YXY', 'YZY', 'ZXZ', 'ZYZ'}
        axes = name{1} - 'W';
        centre = pi / 2 * (axes(1) == axes(3));
        angles = (rand(35, 3) - 0.5) .* [6, 3, 6] + [0, centre, 0];
        angles(1:4, 2) = centre + [-pi / 2, pi / 2, pi / 2 - 1e-9, 1e-13 - pi / 2];
        R = warpmex.eul2rotm(angles, name{1});
        near(R(:, :, 9), about(axes(1), angles(9, 1)) * about(axes(2), angles(9, 2)) * about(axes(3), angles(9, 3)), 1e-15);
        back = warpmex.rotm2eul(R, name{1});
        near(back(5:end, :), angles(5:end, :), 1e-13);
        near(warpmex.eul2rotm(back, name{1}), R, 2e-15);
        assert(back(1:2, 1), [0; 0]);
    end
    near(warpmex.eul2rotm(single([0, pi / 2, 0])), single([0, 0, 1; 0, 1, 0; -1, 0, 0]), 1e-7);
end

function test_quaternions_and_axis_angle()
    near(warpmex.quat2rotm([2, 2, 0, 0]), about(1, pi / 2), 3e-16);
    near(warpmex.axang2rotm([0, 5, 0, 0.3]), about(2, 0.3), 3e-16);
    R = awkward_rotations();
    q = gather(warpmex.rotm2quat(warpArray(R)));
    assert(all(q(:, 1) >= 0));
    near(sumsq(q, 2), ones(52, 1), 1e-15);
    near(warpmex.quat2rotm(q), R, 2e-15);
    turns = warpmex.rotm2axang(R);
    near(warpmex.axang2rotm(turns), R, 2e-15);
    same(turns(end - 1:end, :), [[1, 2, 3] / sqrt(14), 1e-9; 0, 0, 1, 0], 8);
    same(warpmex.rotm2quat(diag([1, -1, -1])), [0, 1, 0, 0]);
    same(warpmex.quat2rotm(zeros(0, 4)), zeros(3, 3, 0));
end

function test_rotatepoints()
    [R, V] = deal(awkward_rotations(), randn(52, 3));
    near(warpmex.rotatepoints(R, warpArray(V)), squeeze(pages_times(R, reshape(V', 3, 1, [])))', 2e-15);
    near(warpmex.rotatepoints(R(:, :, 1), V), V * R(:, :, 1)', 2e-15);
    near(warpmex.rotatepoints(R, [1, 0, 0]), squeeze(R(:, 1, :))', 0);
    raises('size', @() warpmex.rotatepoints(R, V(1:5, :)));
end
