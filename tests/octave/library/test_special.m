function tests = test_special()
    % Special functions, whole numbers, coordinates and padding.
    tests = localfunctions();
end

function relatively(actual, expected, tolerance)
    actual = gather(actual);
    assert(class(actual), class(expected));
    is_equal = actual == expected | (isnan(actual) & isnan(expected));
    assert(max([0, abs(actual(~is_equal) ./ expected(~is_equal) - 1)], [], 2) <= tolerance && ~any(isnan(actual(~is_equal))), ...
           'off by %g', max(abs(actual ./ expected - 1)));
end

function test_inverse_error_functions()
    p = [0, 1, -1, 2, NaN, 1e-300, linspace(-0.999, 0.999, 401)];
    relatively(erfinv(warpArray(p)), erfinv(p), 1e-13);
    relatively(erfinv(warpArray(single(p))), single(erfinv(double(single(p)))), 1e-6);
    % Octave's own erfcinv loses digits in the tail, so the way back is the measure.
    q = [10.^-(0.1:0.7:300), 0.7, 1.3, 1.999];
    x = gather(erfcinv(warpArray(q)));
    assert(abs(erfc(x) ./ q - 1) <= 8 * eps() * (1 + 2 * x.^2));
    same(erfcinv(warpArray([0, 2, 1, -1, 3])) + 0, [Inf, -Inf, 0, NaN, NaN]);
    x = [-30, -5:0.37:30, 1e3, 1e200, Inf, NaN];
    relatively(erfcx(warpArray(x)), erfcx(x), 1e-14);
end

function test_the_normal_distribution()
    x = [-Inf, -30, -2:0.5:3, NaN];
    relatively(normcdf(warpArray(x)), erfc(-x / sqrt(2)) / 2, 1e-12);
    relatively(normcdf(warpArray(x), 1, 2, 'upper'), erfc((x - 1) / 2 / sqrt(2)) / 2, 1e-13);
    relatively(normpdf(warpArray(single(x)), 1, 9), exp(-(single(x) - 1).^2 / 162) / 9 / sqrt(2 * pi), 1e-6);
    near(norminv(normcdf(warpArray(-2:3), 1, 2), 1, 2), -2:3, 1e-14);
    same(normcdf(warpArray([0, 1, 2, 1]), 1, [0, 0, 0, -1]), [0, 1, 1, NaN]);
    same(norminv(warpArray([0, 1, 2, 0.5]), 0, [1, 1, 1, 0]), [-Inf, Inf, NaN, NaN]);
    raises('argument', @() normcdf(warpArray(x), 'lower'), 'normcdf', '''lower''');
end

function test_relatives_of_gamma()
    x = [0, -1, 1e-9, 0.3, 1, 2.5, 9.9, 1e4, -0.5, -7.25];
    relatively(psi(warpArray(x)), psi(x), 1e-13);
    relatively(psi(warpArray([1e300, Inf, NaN])), log([1e300, Inf, NaN]), 1e-15);
    close_to_host({'y = beta(x, 2.5)', 'y = betaln(abs(x), 30)', 'y = factorial(round(abs(x)))', 'y = sinc(x)', ...
                   'y = sinc(x + 0.1i)'}, ...
                  {[0.5, 3, -0.25, 7], single([0.5, 3; 1, 7])}, 64);
    [x, a] = meshgrid([0, 1e-3, 0.7, 3, 19, 45, 1000], [0.02, 0.5, 3, 21, 50, 990]);
    relatively(gammainc(warpArray(x(:)'), a(:)'), gammainc(x(:)', a(:)'), 1e-11);
    relatively(gammainc(warpArray(x(:)'), a(:)', 'upper'), gammainc(x(:)', a(:)', 'upper'), 1e-11);
    same(gammainc(warpArray([Inf, 1, NaN, 1, 0, NaN]), [1, 0, 1, NaN, 0, 0]), [1, 1, NaN, NaN, 1, 1]);
end

function test_bessel_functions()
    [x, n] = meshgrid([1e-4, 0.3, 2, 9.5, 40, 600], [0, 1, 2, -3, 17]);
    [x, n] = deal(x(:)', n(:)');
    for f = {@besseli, @besselk}
        relatively(f{1}(n, warpArray(x)), real(f{1}(n, x)), 1e-12);
    end
    dense = [2.^(-40:0), 1.01:0.01:25, 30:10:690];
    for order = 0:1
        relatively(besseli(order, warpArray(dense)), real(besseli(order, dense)), 1e-14);
        % The host's unscaled K loses two digits near 700.
        relatively(besselk(order, warpArray(dense)), real(besselk(order, dense, 1)) .* exp(-dense), 1e-14);
    end
    relatively(besselk(1000, warpArray([400, 690, 900])), real(besselk(1000, [400, 690, 900])), 1e-11);
    near(besselj(n, warpArray(x)), real(besselj(n, x)), 1e-11);
    near(bessely(n, warpArray(x)) ./ max(1, abs(bessely(n, x))), real(bessely(n, x) ./ max(1, abs(bessely(n, x)))), 1e-11);
    close_to_host({'y = real(besselj(1, x))', 'y = real(besseli(3, x))'}, {[-2, 0, 3], single([-2, 0, 3])}, 32);
    same([besselk(1, warpArray([0, Inf, NaN])), besseli(0, warpArray([0, 1e4, NaN]))], [Inf, 0, NaN, 1, Inf, NaN]);
end

function test_what_is_out_of_range_goes_to_the_host()
    raises('unsupported', @() besselj(0.5, warpArray(1:2)), 'besselj', 'whole');
    warpmex.config('Fallback', 'quiet');
    close_to_host({'y = besselj(0.5, x)', 'y = bessely(1, -x)', 'y = betaln(0.5 - x, 3)', 'y = erfcx(x * 1i)', ...
                   'y = psi(2, x)', 'y = besseli(1, x, 1)', '[~, y] = gcd(x, 4)'}, {[1, 2]}, 0);
    fail('nthroot(warpArray([-4, 4]), 2)', 'odd');
    assert(growth('HostFallbacks', @() erfinv(warpArray([]))), 0);
end

function test_whole_numbers()
    like_host({'y = gcd(x, x'')'}, {[2^32 - 1, 2^32, -2^33, 3 * 2^31, 65537], int32([intmax(), 1 - intmax(), -6, 0]), ...
                                    uint32([intmax('uint32'), 65537, 0]), int64([2^40, -2^32, 12]), uint64([2^63, 2^32 - 1, 5])});
    like_host({'y = gcd(x, 12)', 'y = gcd(x, x(end:-1:1), 6)'}, {[0, -18, 35, 2^40], single([4, 9]), int8([-100, 27]), ...
                                                                 uint64([2^62, 7])});
    same(nthroot(warpArray([-32, 243, 0, Inf]), 5), [-2, 3, 0, Inf]);
    same(nthroot(warpArray(single([1e4, 16])), -4), single([0.1, 0.5]), 1);
    [a, b] = meshgrid(-7:7, [-3, -2, 2, 3]);
    for rounding = {@fix, @floor, @ceil, @round}
        expected = int16(rounding{1}(a ./ b));
        same(idivide(warpArray(int16(a)), int16(b), func2str(rounding{1})), expected);
        same(idivide(warpArray(int16(a)), b, func2str(rounding{1})), expected);
    end
    same(idivide(warpArray([intmax('int64'), 5]), int64([2, 0])), [bitshift(intmax('int64'), -1), intmax('int64')]);
end

function test_they_fuse_and_work_in_users_functions()
    G = warpmex.wait(warpArray([0.2, 0.7]));
    assert(growth('Launches', @() warpmex.wait(normcdf(erfinv(G), 1, 2) + psi(G) .* sinc(G))), 1);
    near(arrayfun(@(x) erfcinv(x) + besselj(2, x) + gammainc(x, 2) + nthroot(x, 3) + gcd(12, 18) + normpdf(x, 1, 2), G), ...
         gather(erfcinv(G) + besselj(2, G) + gammainc(G, 2) + nthroot(G, 3) + 6 + normpdf(G, 1, 2)), 1e-14);
end

function total = walk(steps)
    total = 0;
    for k = 1:steps
        if rand() < 0.5
            total = total + randn(1, 'single') + randi([-1, 1]);
        end
    end
end

function test_random_numbers_in_users_functions()
    steps = warpArray.ones(20000, 1) * 6;
    warpmex.seed(5);
    [first, second] = deal(arrayfun(@walk, steps), arrayfun(@walk, steps));
    warpmex.seed(5);
    same(arrayfun(@walk, steps), gather(first));
    assert(abs(mean(first)) < 0.06 && abs(var(first) - 5) < 0.25 && abs(corr(first, second)) < 0.03);
    assert(abs(corr(first(1:end - 1), first(2:end))) < 0.03);
    same(unique(arrayfun(@(n) randi(n, 'uint8'), steps)), uint8(1:6)');
    raises('domain', @() arrayfun(@(n) randi(n / 4), steps), 'randi');
    raises('compile', @() arrayfun(@(n) rand(2), steps), 'one number');
end

function test_coordinates_and_subscripts()
    close_to_host({'[y{1:2}] = cart2pol(x, 2)', '[y{1:3}] = pol2cart(x, x, 1 + x)', '[y{1:3}] = cart2sph(x, -x, 3 + x)', ...
                   '[y{1:3}] = sph2cart(x, 0.5, x)', 'y = cross(x, x.^2)', 'y = cross(x, 1 - x, 2)'}, ...
                  {randn(3), single(randn(2, 3, 2))}, 8);
    close_to_host({'y = sub2ind([4, 5], x, 5 - x)', 'y = sub2ind([4, 4, 2, 2], x, x, x)', '[y{1:2}] = ind2sub([2, 1, 2], x)', ...
                   '[y{1:4}] = ind2sub([1, 2, 2], x)', 'y = ind2sub([2, 2], x)'}, {[1, 4; 3, 2], int8([2, 3])}, 0);
    raises('unsupported', @() sub2ind([2, 2], warpArray([1, 3]), [1, 1]), 'index 3');
    raises('unsupported', @() ind2sub([2, 2], warpArray([1, 0.5])), 'index 0.5');
end

function test_repeating_padding_and_choosing()
    values = samples({'double', 'uint8', 'logical'}, {[1, 5], [3, 5], [3, 5, 2]});
    close_to_host({'y = repelem(x, 2, [1, 0, 2, 3, 1])', 'y = repelem(x(:), 3)', 'y = postpad(x, 7)', 'y = prepad(x, 2)', ...
                   'y = prepad(x, 8, 3, 2)', 'y = merge(x > 0, 1 * x, 2 * x(1))'}, values, 0);
    like_host({'y = typecast(x, "uint8")', 'y = typecast(x, "double")'}, {single([1, -2]), int16(1:8)'});
    G = warpArray(int8(1:3));
    expected = {'replicate', [1, 1, 1, 1, 1, 2, 3]; 'circular', [3, 1, 2, 3, 1, 2, 3]; 'symmetric', [3, 3, 2, 1, 1, 2, 3]
                'reflect', [1, 2, 3, 2, 1, 2, 3]; 300, [127, 127, 127, 127, 1, 2, 3]};
    for border = expected'
        same(padarray(G, [0, 4], border{1}, 'pre'), int8(border{2}));
    end
    same(padarray(G * 1, [1, 0, 1], 'post'), cat(3, int8([1:3; 0, 0, 0]), zeros(2, 3, 'int8')));
end

function test_a_users_function_of_the_same_name_still_runs()
    remove = write_function('normalize', sprintf('function v = normalize(v)\n  v = v(2:end) / norm(v);\nend\n'));
    warpmex.config('Fallback', merge(getfield(warpmex.device(), 'Native'), 'error', 'quiet'));
    same(normalize(warpArray([0, 3, 4])), [0.6, 0.8]);
end

function test_a_users_function_at_the_prompt_still_runs()
    warpmex.config('Fallback', 'quiet');
    same(mink(warpArray([3, 1, 2]), 1), 1);
    eval(sprintf('function y = mink(x, ~)\n  y = -x;\nend'));
    remove = onCleanup(@() clear('-f', 'mink'));
    same(mink(warpArray([3, 1, 2]), 1), [-3, -1, -2]);
end

function test_a_function_that_the_host_lacks_is_not_searched_for()
    % Such a search reads the whole path again, which takes milliseconds.
    G = warpArray(eye(2));
    pagesvd(G);
    profile('clear');
    profile('on');
    same(pagesvd(G), [1; 1]);
    assert(~isa(G, 'gpuArray'));
    profile('off');
    calls = profile('info').FunctionTable;
    assert(~any(strcmp({calls.FunctionName}, '__which__')));
end
