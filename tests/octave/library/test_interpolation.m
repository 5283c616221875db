function tests = test_interpolation()
    % Interpolation, calculus and filters.
    tests = localfunctions();
end

function test_along_a_line()
    uneven = 'p = [0, 0.1, 0.5, 2, 2.5, 9]; q = [-1, 0, 0.05, 0.3, 2, 2.1, 8, 9, 10, NaN]; ';
    forms = {'y = interp1(p, x, q)', 'y = interp1(p, x, q'', "nearest")', 'y = interp1(p, x, q, "previous")', ...
             'y = interp1(p, x, q, "next", 7)', 'y = interp1(p, x, q, "pchip")', ...
             'y = interp1(p, x, q(1:9), "linear", "extrap")', 'y = interp1(p, x, q(1:9), "cubic", "extrap")', ...
             'y = interp1(-p, x, -q)', 'y = interp1(x, q)', 'y = interp1(0:2:10, x, q, "linear", 0)', ...
             'y = isna(gather(interp1(p, x, q)))'};
    close_to_host(strcat({uneven}, forms), {randn(1, 6), single(cumsum(rand(6, 1))), randn(6, 3)}, 256);
    close_to_host({'y = interp1(1:3, [1i, 2, 5], x)', 'y = interp1([0, 9], [1, 2], x, "pchip")'}, {3 * rand(2, 3, 2)}, 8);
end

function test_on_grids()
    queries = 'a = [0.5, 1, 1.5, 2.2; 4, 3.7, 5, 6]; b = [1, 4, 2.5, 1.1; 3.3, 4, 2, 2]; ';
    forms = {'y = interp2(x, a, b)', 'y = interp2(x, a, b, "nearest", -1)', 'y = interp2(x, a, b, "cubic")', ...
             'y = interp2(x, 2)', 'y = interp2([0, 1, 3, 4, 7], [9, 4, 2, 1], x, a(1, :), b(:, 1))', 'y = interpn(x, b, a)', ...
             'y = interpn(x)', '[X, Y] = meshgrid(0:4, 1:2:7); y = interp2(X, Y, x, a, b, "linear", 0)'};
    close_to_host(strcat({queries}, forms), {randn(4, 5), single(randn(4, 5))}, 64);
    forms = {'y = interp3(x, a, b, a / 2)', 'y = interp3(x, a, b, a / 2, "nearest")', ...
             'y = interp3(0:4, 1:4, [0, 2, 3], x, a, b, b, "linear", 9)', 'y = interpn(x, [1.5, 2], [1, 2.5, 3], 2.25)', ...
             'y = interp3(x, [1.5, 2], [1, 2.5, 3], [1, 2.25, 3, 3])'};
    close_to_host(strcat({queries}, forms), {randn(4, 5, 3)}, 64);
    % Cubic convolution is exact for a quadratic, up to the edges.
    f = @(x, y, z) x.^2 - x .* y + 2 * z.^2 .* y;
    [X, Y, Z] = meshgrid(1:4, 1:3, 1:5);
    [a, b, c] = deal(1 + 3 * rand(1, 40), 1 + 2 * rand(1, 40), 1 + 4 * rand(1, 40));
    near(interp3(warpArray(f(X, Y, Z)), a, b, c, 'cubic'), f(a, b, c), 1e-12);
    raises('unsupported', @() interp2(warpArray(eye(3)), 1.5, 2, 'spline'), '''spline''');
    raises('unsupported', @() interp1([1, 1, 2], warpArray(1:3), 1.5), 'none twice');
end

function test_derivatives_and_integrals()
    close_to_host({'y = gradient(x)', 'y = gradient(x, 0.5)', 'y = del2(x)', 'y = del2(x, 2)', 'y = trapz(x)', ...
                   'y = trapz(x, x.^2)', 'y = trapz(2.^(1:columns(x)), x, 2)', 'y = cumtrapz(x)', 'y = cumtrapz(0.1, x, 2)', ...
                   'y = unwrap(5 * real(x))', 'y = unwrap(5 * real(x), 4, 2)'}, ...
                  {randn(1, 7), single(randn(5, 3)), randn(4, 2, 3) + 1i}, 32);
    close_to_host({'[y{1:2}] = gradient(x, [0, 1, 3, 7], 2)', '[y{1:2}] = gradient(x)', 'y = del2(x, 2, 3)'}, {randn(5, 4)}, 16);
    close_to_host({'[y{1:3}] = gradient(x)'}, {randn(3, 4, 5)}, 16);
    G = warpmex.wait(warpArray(rand(40)));
    assert(growth('Launches', @() trapz(G(:))) <= 2);
end

function test_polynomials()
    close_to_host({'y = polyval([2, 0, -1], x)', 'y = polyval(x(:), [0.5, -1])', 'y = polyval(1:30, x / 4)', ...
                   'y = polyval(3, x)', 'y = polyval([1i, 2], x, [], [1, 2])', 'y = polyfit(1:numel(x), x(:)'', 2)'}, ...
                  {randn(2, 3), single(randn(1, 5))}, 512);
    years = 1990:2020;
    near(polyval(polyfit(warpArray(years), (years - 2000).^2, 2), years), (years - 2000).^2, 1e-6);
end

function test_filters_with_a_state()
    close_to_host({'[y{1:2}] = filter([1, 2, 3], 2, x)', '[y{1:2}] = filter([1, 2], [2, -1, 0.5], x)', ...
                   '[~, z] = filter(1:3, [1, 0.5], x); [y{1:2}] = filter(1:3, [1, 0.5], x, z)', ...
                   '[~, z] = filter(1:9, 1, x); [y{1:2}] = filter(1:9, 1, x, z)', '[y{1:2}] = filter(1, [1, 0.5], x, [], 2)'}, ...
                  {randn(1, 37), single(randn(5, 3)), randn(19, 2, 2) + 1i}, 64);
    raises('size', @() filter(1:3, 1, warpArray(1:5), 1:3), 'state');
end

function test_long_recursive_filters()
    % Pieces of these are filtered at once: noise, a signal that falls silent, and ones that never forget.
    [b, a, n] = deal([0.2, 0.3, 0.1], [1, -0.9, 0.4], 9000);
    for x = {randn(n, 1), single(randn(n + 7, 2)), [1; zeros(n, 1)], [randn(500, 1); NaN; randn(n, 1)], 1i * randn(n, 1)}
        state = cast(randn(2, columns(x{1})), class(x{1}));
        [expected, last] = filter(b, a, x{1}, state);
        [y, z] = filter(b, a, warpArray(x{1}), state);
        assert({gather(y), gather(z)}, {expected, last}, 16 * eps(class(x{1})));
    end
    tail = filter(1, [1, -0.5], [1; zeros(n, 1)]);
    near(filter(1, [1, -0.5], warpArray([1; zeros(n, 1)])), tail, realmin);
    x = single([1e28 * ones(1000, 1); ones(n, 1)]);
    near(filter(0.1, [1, -0.9], warpArray(x)) ./ filter(0.1, [1, -0.9], x), ones(size(x), 'single'), 1e-5);
    same(filter(1, [1, -1], warpArray.ones(1, n)), 1:n);
    x = randn(20000, 2);
    for order = 3:5
        a = poly(0.5 * cos(1:order));
        near(filter(0:order, a, warpArray(x)), filter(0:order, a, x), 1e-13);
    end
end

function test_convolutions()
    close_to_host({'y = convn(x, reshape(1:12, 2, 3, 2))', 'y = convn(x, reshape(1:12, 3, 2, 2), "same")', ...
                   'y = convn(x, ones(2, 1, 2), "valid")', 'y = convn(x, [1, -1])', ...
                   'y = filter2([1, 2; 3, 4; 5, 6], x(:, :, 1))', 'y = filter2([1, 2], x(:, :, 1), "full")'}, ...
                  {randn(5, 4, 3), single(randn(4, 3, 2, 2)), single(randn(131, 18, 4)), randn(2, 2, 140)}, 32);
    % A flat signal, more pages of taps than of signal, and a tap that may not meet the zeros outside.
    close_to_host({'y = convn(x(:, :, 1), x)', 'y = convn(x, ones(1, 2, 6), "same")', ...
                   'y = convn(x, cat(3, [1, Inf], [2, 3]))'}, ...
                  {1 + rand(5, 4, 3)}, 32);
    close_to_host({'y = fftfilt([0.5, 1, 2], x)', 'y = fftfilt(sin(1:120), x)', 'y = fftconv(x(:, 1), cos(1:130))', ...
                   'y = fftconv(1:3, x(:)'')'}, {randn(201, 2), randn(150, 1) + 1i}, 512);
    [a, b] = deal(randi(99, 1, 300), randi(99, 1, 200));
    same(fftconv(warpArray(a), b), conv(a, b));
    [r, lags] = xcorr(warpArray([1, 2, 3]), [0, 1]);
    same([r; lags], [0, 1, 2, 3, 0; -2:2]);
    near(xcorr(warpArray(a), 2, 'coeff')(3), 1, 1e-14);
    near(hilbert(warpArray(cos(2 * pi * (0:8) / 9))), exp(2i * pi * (0:8) / 9), 1e-14);
    z = gather(hilbert(warpArray([1, NaN, -1, 0; 1, 0, -1, 0]), [], 2));
    assert(isnan([real(z(1, :)), imag(z(1, :))]));
    near(z(2, :), [1, 1i, -1, -1i], 1e-15);
end

function test_singles_and_nans_among_the_queries()
    close_to_host({'y = interp1(x(:), single(1.2), "nearest")', 'y = interpn(x, single([1.2, 2]), [1, 2])', ...
                   'y = interp2(x, [NaN, 2], [2, 2], "linear", 0)', '[y{1:3}] = cart2pol(single(x), 1, 2)', ...
                   '[y{1:3}] = sph2cart(single(x), 1, 2)', 'y = fftfilt([1, 2], single(x), 4)', ...
                   'y = pinv(diag([2, x(1)]), 8)'}, ...
                  {magic(3)}, 64);
end
