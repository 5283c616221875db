function tests = test_steering()
    tests = localfunctions();
end

function P = steered_by_matrices(Q, theta)
    q = reshape(Q, [], size(Q, 3)).';
    S = warpmex.steermat(theta(:) + zeros(columns(q), 1), rows(q) - 1);
    P = reshape(reshape(sum(S .* reshape(q, 1, rows(q), []), 2), rows(q), []).', size(Q));
end

function test_steer_multiplies_by_the_matrix()
    theta = [randn(4, 5) * 3; 0, pi / 2, pi, 1e-9, 1e6];
    for order = [1, 2, 3, 8, 17, 24, 25, 200]
        Q = randn(5, 5, order + 1);
        near(warpmex.steer(warpArray(Q), theta), steered_by_matrices(Q, theta), (order + 2) * 2e-15);
    end
    for order = [4, 40]
        Q = randn(8, 2, order + 1, 'single');
        near(warpmex.steer(Q, 0.7), single(steered_by_matrices(double(Q), double(single(0.7)))), (order + 2) * 1e-6);
    end
end

function test_steering_composes_and_undoes()
    [Q, a, b] = deal(randn(33, 9), randn(33, 1), randn(33, 1));
    near(warpmex.steer(warpmex.steer(Q, a), b), warpmex.steer(Q, a + b), 3e-14);
    near(warpmex.steer(warpmex.steer(Q, a), -a), Q, 2e-14);
    same(warpmex.steer(zeros(0, 4, 3), 1), zeros(0, 4, 3));
end

function test_steermax_finds_the_global_maximum()
    dense = linspace(-pi / 2, pi / 2, 4001);
    for order = [1, 2, 3, 4, 8, 9, 16, 32]
        [Q, t] = deal(randn(30, 20, order + 1), randn(order + 1, 1));
        [theta, mx, signed, steered] = warpmex.steermax(Q, t);
        responses = reshape(Q, [], order + 1) * reshape(t' * reshape(warpmex.steermat(dense, order), order + 1, []), [], 4001);
        assert(all(mx(:) >= max(abs(responses), [], 2) * (1 - 1e-13)));
        assert(all(theta(:) > -pi / 2 & theta(:) <= pi / 2));
        near(signed, sum(steered .* reshape(t, 1, 1, []), 3), 1e-14 * max(mx(:)) * order);
        same(mx, abs(signed));
    end
end

function test_steermax_recovers_a_known_angle()
    angles = [linspace(-1.57, 1.57, 50), pi / 2, 0, pi / 32 * (0.5:7.5)]';
    for order = [2, 7, 8]
        Q = warpmex.steer(repmat((0:order) == 0, numel(angles), 1), -angles);
        near(warpmex.steermax(Q, 1), angles, 1e-14);
        near(warpmex.steermax(warpArray(single(Q * 1e30)), 1), single(angles), 2e-6);
    end
end

function test_steermax_at_the_edges()
    [theta, mx] = warpmex.steermax([0, 0, 1; 0, 0, 0; NaN, 1, 2; 1, 0, 1; 1, 0, -1; 0, 1, 0; Inf, 0, 0], 1);
    same(theta, [pi / 2; 0; NaN; 0; 0; pi / 4; NaN], 4);
    same(mx, [1; 0; NaN; 1; 1; sqrt(0.5); NaN], 4);
end

function test_bad_arguments()
    raises('limit', @() warpmex.steermax(ones(2, 2, 34), 1), '32');
    raises('limit', @() warpmex.steer(ones(1, 1026), 1), '1024');
    raises('index', @() warpmex.steermax(ones(2, 3), 4), 'channel 4');
    raises('size', @() warpmex.steermax(ones(2, 3), [1, 2]));
    raises('size', @() warpmex.steermax([0; 0; 1], 1), 'last');
    raises('size', @() warpmex.steer(ones(2, 3, 3), ones(3, 2)));
    raises('type', @() warpmex.steer(ones(2, 3) * 1i, 1), 'real');
    raises('size', @() warpmex.riesz(ones(4, 4, 3), 2), 'grey');
end

function test_riesz_is_the_stated_filter()
    I = randn(9, 7);
    [y, x] = ndgrid([0:4, -4:-1] / 9, [0:3, -3:-1] / 7);
    radius = hypot(x, y) + (x == 0 & y == 0);
    for order = 1:4
        n = reshape(0:order, 1, 1, []);
        filters = sqrt(bincoeff(order, n)) .* (-1i)^order .* (y ./ radius).^n .* (x ./ radius).^(order - n);
        near(warpmex.riesz(I, order), real(ifft2(fft2(I) .* filters)), 1e-14);
    end
end

function test_riesz_keeps_the_energy_and_inverts_at_any_size()
    for shape = {[8, 6], [8, 5], [5, 6], [1, 4], [7, 7]}
        I = randn(shape{1});
        for order = [1, 2, 5]
            Q = warpmex.riesz(warpArray(I), order);
            assert(isreal(Q));
            near(warpmex.iriesz(Q), I - mean(I(:)), 1e-14);
            near(sumsq(Q, 'all'), sumsq(I(:) - mean(I(:))), 1e-12);
        end
    end
    near(warpmex.iriesz(warpmex.riesz(single(I), 8)), single(I - mean(I(:))), 4e-6);
end

function test_a_turned_picture_gives_turned_orientations()
    I = randn(24, 17);
    [theta, mx] = warpmex.steermax(warpmex.riesz(I, 4), 1);
    [turned_theta, turned_mx] = warpmex.steermax(warpmex.riesz(rot90(I), 4), 1);
    near(turned_mx, rot90(mx), 1e-13);
    near(cos(turned_theta - rot90(theta)), zeros(17, 24), 1e-11);
    [y, x] = ndgrid(0:31);
    near(warpmex.steermax(warpmex.riesz(cos(2 * pi * (3 * x + 2 * y) / 32 + 0.1), 8), 1), atan2(2, 3) * ones(32), 1e-12);
end

function test_the_demo_runs()
    [y, x] = ndgrid(1:40, 1:30);
    rings = uint8(127 + 120 * sin(hypot(x - 15, y - 20)));
    contains_text(evalc('steering_demo(rings)'), 'strongest edge', 'times as fast');
    colours = orientation_map(im2double(rings));
    assert(size(colours), [40, 30, 3]);
    assert(max(colours(20, :, 1)) > 2 * max(colours(8:32, 15, 1)));
end
