function tests = test_riesz()
    tests = localfunctions();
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

function test_stacks_of_pictures()
    I = randn(6, 5, 3);
    Q = warpmex.riesz(I, 2);
    near(squeeze(Q(:, :, 2, :)), warpmex.riesz(I(:, :, 2), 2), 1e-14);
    near(warpmex.iriesz(Q + 1e-14i), I - mean(mean(I)), 1e-14);
    P = warpmex.rieszpyr(I, 2, 2);
    alone = warpmex.rieszpyr(I(:, :, 3), 2, 2);
    near(squeeze(P{2}(:, :, 3, :)), alone{2}, 1e-14);
    near(warpmex.irieszpyr(P), I, 1e-14);
end

function test_riesz3_is_the_stated_filter()
    V = randn(5, 7, 3);
    [a, b, c] = ndgrid([0:2, -2:-1] / 5, [0:3, -3:-1] / 7, [0, 1, -1] / 3);
    radius = max(sqrt(a.^2 + b.^2 + c.^2), realmin());
    Q = warpmex.riesz3(V, 3);
    [n2, n1] = find((0:3)' + (0:3) <= 3);
    for k = 1:10
        n = [n1(k) - 1, n2(k) - 1, 5 - n1(k) - n2(k)];
        filter = sqrt(6 / prod(factorial(n))) * 1i * (a ./ radius).^n(1) .* (b ./ radius).^n(2) .* (c ./ radius).^n(3);
        near(squeeze(Q(k, :, :, :)), real(ifftn(fftn(V) .* filter)), 1e-14);
    end
end

function test_a_turned_volume_has_steered_coefficients_and_the_same_descriptors()
    % The turn takes dimensions 2, 3 and 1 to 1, 2 and 3, and reverses the first two.
    R = [0, 0, 1; -1, 0, 0; 0, -1, 0];
    turn = @(V) flip(flip(permute(V, [2, 3, 1]), 1), 2);
    turn_channels = @(Q) flip(flip(permute(Q, [1, 3, 4, 2]), 2), 3);
    V = randn(6, 4, 8);
    near(warpmex.riesz3(turn(V), 2), turn_channels(gather(warpmex.steer3(warpmex.riesz3(warpArray(V), 2), R))), 1e-14);
    describe = @(V, order) gather(warpmex.steer3(warpmex.riesz3(V, order), warpmex.orient3(V, 1)));
    near(describe(turn(V), 2), turn_channels(describe(V, 2)), 1e-10);
    V = randn(5, 7, 9);
    near(describe(warpArray(turn(V)), 3), turn_channels(describe(V, 3)), 1e-10);
end

function test_steer3_reads_the_transform_where_it_lies()
    Q = warpmex.riesz3(warpArray(randn(6, 4, 8)), 2);
    R = warpArray(full(eye(3)));
    assert(growth('AllocatedBytes', @() warpmex.steer3(Q, R)), sizeof(Q));
end

function test_frames_are_the_eigenvectors_of_the_smoothed_tensor()
    % A GPU sums over the neighbours in the first two, and transforms the last.
    for sample = {[16, 18, 17], [133, 16, 33], [7, 5, 3]; 1.8, 0.8, 0.8}
        [n, sigma] = sample{:};
        % Sums of neighbours have no highest frequency, which orient3 leaves out.
        V = randn(n);
        V = convn(V([1:end, 1], [1:end, 1], [1:end, 1]), ones(2, 2, 2) / 3, 'valid');
        [R, strength] = warpmex.orient3(V, sigma);
        r = flipud(warpmex.riesz3(V, 1));
        weights = @(n) sum(exp(-((0:n - 1)' + n * (-3:2)).^2 / (2 * sigma^2)), 2);
        kernel = weights(n(1)) .* weights(n(2))' .* reshape(weights(n(3)), 1, 1, []);
        for i = 1:3
            for j = 1:3
                tensor = real(ifftn(fftn(squeeze(r(i, :, :, :) .* r(j, :, :, :))) .* fftn(kernel / sum(kernel(:)))));
                near(sum(squeeze(R(i, :, :) .* R(j, :, :)) .* strength), tensor(:)', 1e-14);
            end
        end
        [~, in_single] = warpmex.orient3(single(V), sigma);
        near(in_single, single(strength), 1e-5);
    end
    assert(diff(strength) <= 0);
    near(arrayfun(@(k) det(R(:, :, k)), 1:105), ones(1, 105), 1e-14);
    near(warpmex.orient3(1e-200 * V, 0.8), R, 1e-11);
end

function test_frames_with_repeated_eigenvalues_zero_and_nan()
    [x, y, z] = ndgrid(0:7);
    [R, strength] = warpmex.orient3(cos(pi / 4 * (x + 2 * y - 2 * z) + 0.3), 0);
    near(abs([1, 2, -2] / 3 * squeeze(R(:, 1, :))), ones(1, 512), 1e-13);
    near(strength(2:3, :), zeros(2, 512), 1e-15);
    for V = {cos(pi / 2 * x) + cos(pi / 2 * y) + cos(pi / 2 * z), pi * ones(3, 5, 7), 4}
        R = warpmex.orient3(V{1}, 50);
        products = sum(permute(R, [1, 2, 4, 3]) .* permute(R, [1, 4, 2, 3]));
        near(products, repmat(reshape(eye(3), 1, 3, 3), 1, 1, 1, numel(V{1})), 1e-14);
    end
    [R, strength] = warpmex.orient3(zeros(2, 1, 2), 1);
    assert({R, strength}, {repmat(full(eye(3)), 1, 1, 4), zeros(3, 4)});
    [R, strength] = warpmex.orient3([1, NaN, 3], 1);
    assert(isnan([R(:); strength(:)]));
end

function test_frames_of_nearly_repeated_eigenvalues()
    % Three waves at right angles, smoothed to their means, give their squared sizes as the strengths.
    [x, y, z] = ndgrid(0:7);
    directions = [1, 2, 2; 2, 1, -2; 2, -2, 1];
    waves = cos(pi / 4 * [x(:), y(:), z(:)] * directions + 0.3);
    for gap = 10.^-[1, 5, 9, 14]
        for sizes = [2, 1 + gap, 1; 2 + gap, 2, 1; 1 + 2 * gap, 1 + gap, 1; 1, 2 * gap, gap]'
            [R, strength] = warpmex.orient3(reshape(waves * sizes, 8, 8, 8), 50);
            near(strength(:, 1), sizes.^2 / 2, 1e-14);
            near(R(:, :, 1) * diag(strength(:, 1)) * R(:, :, 1)', directions * diag(sizes.^2 / 18) * directions', 1e-14);
            near(R(:, :, 1)' * R(:, :, 1), full(eye(3)), 1e-14);
        end
    end
end

function test_pyramids_are_tight_frames()
    for shape = {[16, 12], [13, 7], [1, 9]}
        I = rand(shape{1});
        P = warpmex.rieszpyr(warpArray(I), 2, 3);
        assert(cellfun(@(band) isa(band, 'warpArray'), P));
        assert({size(P), size(P{2}), size(P{4})}, {[1, 4], [ceil(shape{1} / 2), 3], ceil(shape{1} / 8)});
        near(sum(cellfun(@(band) sumsq(band, 'all'), P)), sumsq(I(:)), 1e-12);
        near(warpmex.irieszpyr(P), I, 1e-14);
    end
    V = rand(8, 5, 6);
    P = warpmex.rieszpyr3(V, 2, 2);
    assert(cellfun(@size, P, 'UniformOutput', false), {[6, 8, 5, 6], [6, 4, 3, 3], [2, 2, 2]});
    near(warpmex.irieszpyr3(P), V, 1e-14);
end

function test_a_band_holds_one_octave_in_every_direction()
    [y, x] = ndgrid(0:79);
    for cycles = [10, 0; 6, 8; -8, 6]'
        wave = cos(2 * pi * (cycles(1) * x + cycles(2) * y) / 80 + 0.1);
        P = warpmex.rieszpyr(wave, 2, 3);
        near(cellfun(@(band) sumsq(band(:)), P), [0, 3200, 0, 0], 1e-10);
        near(warpmex.irieszpyr(cellfun(@(band) band + 1e-15i, P, 'UniformOutput', false)), wave, 1e-13);
        Q = warpmex.riesz(wave, 2);
        near(P{2}, 2 * Q(1:2:end, 1:2:end, :), 1e-13);
    end
end

function test_monogenic()
    [y, x] = ndgrid(0:15);
    phase = pi / 8 * (2 * x - 3 * y) + 0.1;
    [found{1:3}] = warpmex.monogenic(warpArray(5 * cos(phase)));
    near(found{1} .* exp(1i * found{2}), 5 * exp(1i * phase), 1e-13);
    near(found{3}, atan2(-3, 2) * ones(16), 1e-13);
    [found{:}] = warpmex.monogenic(cat(3, -2, 0, NaN));
    assert(squeeze([found{:}]), [2, 0, NaN; pi, 0, NaN; 0, 0, NaN]);
end

function test_constant_nan_and_tiny_input()
    near(warpmex.riesz3(7 * ones(4, 3, 2), 1), zeros(3, 4, 3, 2), 1e-14);
    assert({warpmex.riesz3(5, 2), warpmex.iriesz3(ones(6, 1))}, {zeros(6, 1), 0});
    same(warpmex.riesz3(ones(2, 0, 3), 1), zeros(3, 2, 0, 3));
    assert(isnan(warpmex.riesz3([1, 2; NaN, 4], 2)));
    assert(warpmex.rieszpyr3(5, 2, 1), {zeros(6, 1), 5});
    assert(warpmex.irieszpyr3({zeros(6, 1), 5}), 5);
end

function test_the_manual()
    run_guide('rotations.md');
end

function test_bad_arguments()
    raises('limit', @() warpmex.rieszpyr(ones(16, 20), 2, 5), '5 scales are too many', 'room for 4');
    raises('limit', @() warpmex.rieszpyr3(ones(4, 4, 4), 2, 1e15), 'too many');
    raises('limit', @() warpmex.riesz3(ones(2, 2, 2), 11), '10');
    for J = {0, 1.5, 'a', [1, 2], {}, sparse(2)}
        raises('argument', @() warpmex.rieszpyr(ones(8), 2, J{1}), 'scales');
    end
    raises('size', @() warpmex.irieszpyr({ones(4, 4, 3), ones(2, 2, 3)}), 'cell 2');
    raises('size', @() warpmex.riesz(ones(4, 4, 3), 0), 'stack');
    raises('argument', @() warpmex.rieszpyr(ones(8), 2));
    raises('argument', @() warpmex.riesz3(ones(2), 0));
    raises('argument', @() warpmex.orient3(ones(2), -1), 'sigma');
    raises('argument', @() warpmex.irieszpyr(ones(4, 4, 3)), 'cell');
    raises('size', @() warpmex.irieszpyr({ones(4, 4, 3), ones(2, 3)}), 'cell 2 is 2x3', '2x2');
    raises('size', @() warpmex.riesz3(ones(2, 2, 2, 2), 1), 'three');
    raises('size', @() warpmex.iriesz3(ones(4, 2, 2, 2)), 'channels go first');
    raises('size', @() warpmex.rieszpyr([], 1, 1), 'empty');
    raises('type', @() warpmex.riesz3(1i * ones(2), 1), 'real');
end
