function tests = test_algebra()
    tests = localfunctions();
end

function test_products()
    whole = @(varargin) randi([-4, 4], varargin{:});
    like_host({'y = x * x''', 'y = x.'' * x', 'y = x'' * gather(x)', 'y = x * x % size', 'y = x * ones(columns(x), 1)', ...
               'y = (x * x'')^3', 'y = (x * x'')^0 % stays complex', 'y = x * zeros(columns(x), 0) % stays complex', ...
               'y = x(:, end:-1:1) * x'' % either zero'}, ...
              {whole(5, 3), single(whole(2, 7)), complex(whole(3, 4), whole(3, 4)), zeros(2, 0), whole(1, 4)});
    like_host({'y = x * [0.5; 1]', 'y = x'' * x'}, {whole(520, 2)});
    same(warpArray(int8([100, 1])) * [2; 1], int8(127));
    G = warpArray(rand(30, 20));
    assert(growth('AllocatedBytes', @() G' * G), 8 * 20^2);
    raises('size', @() G * G, '30x20');
end

function test_pages()
    [A, B] = deal(randi(9, 2, 3, 4), complex(randi(9, 2, 5, 1, 2), 1));
    C = gather(pagemtimes(warpArray(A), 'transpose', B, 'none'));
    assert(size(C), [3, 5, 4, 2]);
    assert(C(:, :, 3, 2), A(:, :, 3).' * B(:, :, 1, 2));
    C = gather(pagefun(@mtimes, warpArray(A), A(:, :, 2)'));
    assert(C(:, :, 4), A(:, :, 4) * A(:, :, 2)');
    M = rand(3, 3, 2) + 3 * full(eye(3));
    X = gather(pagefun(@mldivide, warpArray(M), [1; 2; 3]));
    near(X(:, :, 2), M(:, :, 2) \ [1; 2; 3], 1e-14);
end

function test_solvers()
    for A = {randn(12), single(randn(12)), complex(randn(12), randn(12))}
        [M, b] = deal(A{1} + 8 * fliplr(eye(12)), randn(12, 2));
        [G, P, tolerance] = deal(warpArray(M), M' * M, 2000 * eps(class(M)));
        near(G \ b, M \ b, tolerance);
        near(b' / G, b' / M, tolerance);
        near(inv(G), inv(M), tolerance);
        near(G^-2, M^-2, tolerance);
        near(chol(warpArray(triu(P))), chol(P), tolerance);
        near(chol(warpArray(tril(P)), 'lower'), chol(P)', tolerance);
        same(G, M);
    end
    raises('domain', @() chol(warpArray([1, 2; 2, 1])), 'positive definite');
    raises('size', @() inv(warpArray(ones(2, 3))));
    raises('size', @() warpArray(eye(2)) \ [1; 2; 3]);
end

function test_triangular_matrices()
    for scale = {1, single(1e-23i), 1e160i}
        for M = {triu(rand(9)) + 4 * eye(9), tril(rand(9)) + 4 * eye(9), full(diag(1:9))}
            [A, b] = deal(M{1} * scale{1}, randn(9, 2) * scale{1});
            near(warpArray(A) \ b, A \ b, 100 * eps(class(A)));
        end
    end
    % Its diagonal does not show that it is singular.
    steep = eye(60) - triu(ones(60), 1);
    for M = {steep, 3 * steep', [1, 2; 0, 0]}
        raises('unsupported', @() warpArray(M{1}) \ ones(rows(M{1}), 1), 'singular');
    end
end

function test_complex_solvers_at_any_scale()
    for scale = {single(1e-23), single(1e20), 1e-165, 1e160}
        [A, b] = deal([4, 1i, 1; -1i, 3, 1i; 1, -1i, 5] * scale{1}, [1; 1; 1i] * scale{1});
        near(warpArray(A) \ b, A \ b, 100 * eps(class(A)));
        near(chol(warpArray(A)) / sqrt(scale{1}), chol(A) / sqrt(scale{1}), 100 * eps(class(A)));
    end
    near(chol(warpArray([4 + 1i, 1i; -1i, 2])), chol([4, 1i; -1i, 2]), 10 * eps());
end

function test_singular_and_oblong_systems_go_to_the_host()
    warpmex.config('Fallback', 'quiet');
    contains_text(evalc('x = warpArray([1, 2; 2, 4]) \ [1; 2];'), 'singular');
    near(x, [0.2; 0.4], 1e-14);
    near(warpArray([1; 1; 1]) \ [1; 2; 3], 2, 1e-14);
    assert(nthargout(2, @chol, warpArray([1, 2; 2, 1])), 2);
end

function test_norms_and_moments()
    like_host({'y = norm(x(:))', 'y = norm(x, 1)', 'y = norm(x, Inf)', 'y = norm(x, ''fro'')', 'y = norm(x(:), 3)', ...
               'y = norm(x(:), -Inf)', 'y = norm(x(:) * realmax(class(gather(x))) / 99)', 'y = norm(x(:) * 1e-30)', ...
               'y = vecnorm(x)', 'y = vecnorm(x, 1, 2)', 'y = var(x)', 'y = var(x, 1, 2)', 'y = std(x)', ...
               'y = dot(x, x) % stays complex', 'y = dot(x, x, 2) % stays complex'}, ...
              {rand(1, 9), single(rand(5, 4)), complex(rand(4, 3), rand(4, 3))}, 8);
    same(norm(warpArray([0, 0])), 0);
    same(norm(warpArray([1, Inf])), Inf);
    same(var(warpArray([1, NaN, 3; 2, 4, 6]), 0, 2, 'omitnan'), [2; 4]);
    same(std(warpArray([1, 3; 1, 3]), 1, 'all'), 1);
end

function test_differences_and_filters()
    like_host({'y = diff(x) % stays complex', 'y = diff(x, 2) % stays complex', 'y = diff(x, 1, 2) % stays complex', ...
               'y = conv2(x, [1 2; 3 4; 5 6])', 'y = conv2(x, [1 2; 3 4], ''same'')', ...
               'y = conv2(x, [1 2 3], ''valid'') % stays complex', 'y = conv2([1 2], [1 -1 1], x, ''same'')', ...
               'y = conv(x, [1; 2; 3]) % size', 'y = conv([1 2 3 4 5 6 7 8], x, ''same'') % size', ...
               'y = filter([1 2 3], 2, x)', 'y = filter([1 1], [2 -1 0.5], x)', 'y = filter(1, [1 0.5], x, [], 2)'}, ...
              {randi(9, 1, 7), single(randi(9, 6, 5)), randi(9, 7, 1) + 1i});
    like_host({'y = diff(x) % stays complex'}, {uint8([5, 3, 9]), 5, [true, false, true]});
    same(diff(warpArray([5, 3, 9]), 4), []);
end

function test_factorisations_of_several_blocks()
    for x = {randn(70), complex(randn(37), randn(37))}
        [A, B] = deal(x{1}, x{1}(:, 1:3) + 1);
        near(A * gather(warpArray(A) \ B), B, 1e-9);
        S = A' * A + eye(rows(A));
        S = (S + S') / 2;
        near(chol(warpArray(triu(S))), chol(S), 1e-10);
    end
    near(warpArray(ones(2, 9000)) * (1:9000)', [1; 1] * 9000 * 9001 / 2, 0);
end

function test_many_right_sides()
    inverse = warpmex.accelerate(@(A) inv(A));
    for turn = 1:3
        A = randn(257);
        near(A * gather(inverse(warpArray(A))), full(eye(257)), 1e-9);
    end
    [A, B] = deal(single(1i * flipud(40 * eye(256) + randn(256))), randn(256, 259));
    near(warpArray(A) \ B, A \ B, 1e-5);
    for spoilt = [0, NaN]
        A(:, 9) = spoilt;
        raises('unsupported', @() inv(warpArray(A)), 'singular');
    end
end
