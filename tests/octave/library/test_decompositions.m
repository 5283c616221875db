function tests = test_decompositions()
    tests = localfunctions();
end

function values = matrices()
    values = {randn(5), single(randn(7, 4)), complex(randn(3, 6), randn(3, 6)), complex(randn(6, 4), 1), ...
              single(complex(randn(4), 1)), randn(4, 1), randn(70, 41)};
end

function is_near(actual, expected, like)
    tolerance = 50 * sqrt(numel(like)) * eps(class(like)) * max(1, norm(expected(:), Inf));
    near(cast(actual, class(like)), full(cast(expected, class(like))), tolerance);
end

function test_values_follow_the_host()
    close_to_host({'y = svd(x)', 'y = norm(x)', 'y = rank(x)', 'y = pinv(x)', 'y = pinv(x, 1)', 'y = cond(x)', ...
                   'y = eig(x'' * x + (x'' * x)'')', 'y = x \ ones(rows(x), 2)', 'y = x \ ones(rows(x), 9)', ...
                   'y = ones(2, columns(x)) / x', 'y = abs(triu(qr(x)))'}, matrices(), 2000);
    close_to_host({'y = det(x)', 'y = expm(x)', 'y = expm(30 * (x - x''))', 'y = expm(0 * x)', '[y{1:2}] = lu(x)', ...
                   'y = lu(x)', '[y{1:3}] = lu(x, "vector")'}, {randn(5), single(randn(3)), randn(4) * (1 + 2i), 3}, 2000);
    close_to_host({'y = rank(x)', 'y = pinv(x)'}, {magic(4), zeros(2, 3), ones(5, 2)}, 64);
    close_to_host({'y = det(x)', '[y{1:3}] = lu(x)', '[y{1:3}] = lu(x(:, 1:2))'}, {triu(magic(4)), tril(magic(4))}, 64);
    same(det(warpArray([1, 2; 2, 4])), 0);
    same(det(warpArray([0, 1; 1, 0])), -1);
    near(rcond(warpArray([1, 2; 3, 4])), 1 / 21, 1e-16);
    near(expm(warpArray([1, 1e5; 0, -1])) ./ [1, 1e5; 1, 1], [e, sinh(1); 0, 1 / e], 1e-14);
end

function test_conditions_are_the_hosts_estimates()
    for n = [1, 2, 3, 9, 20, 31]
        A = randn(n);
        for M = {A, A + 1i * randn(n), triu(A) + 3 * eye(n), tril(A) + 3 * eye(n), A * A', single(A + 9 * eye(n))}
            near(rcond(warpArray(M{1})), rcond(M{1}), sqrt(eps(class(M{1}))) * rcond(M{1}));
        end
    end
    for M = {[1, 2; 2, 4], [1, NaN; 1, 2], hilb(14)}
        raises('unsupported', @() rcond(warpArray(M{1})), 'singular');
    end
end

function test_exponentials_of_every_size()
    [Q, ~] = qr(randn(6));
    rates = [-1, -0.3, 0, 0.2, 0.7, 1];
    for scale = [1e-9, 3e-4, 0.04, 0.3, 0.8, 1.1, 1.5, 3, 40]
        expected = Q * diag(exp(scale * rates)) * Q';
        A = scale * Q * diag(rates) * Q';
        near(expm(warpArray(A)), expected, 16 * (1 + scale) * eps * norm(expected));
        near(expm(warpArray(single(A))), single(expected), 16 * (1 + scale) * eps('single') * norm(expected));
    end
    near(expm(warpArray(diag([1e3, 1e3, 1e3], 1))) ./ toeplitz([1, 1, 1, 1], [1, 1e3, 1e6 / 2, 1e9 / 6]), triu(ones(4)), 4 * eps);
end

function test_a_few_long_columns()
    n = 2^15 + 3;
    for A = {randn(n, 3) + [0, 5, 5], single(randn(n, 2)), complex(randn(n, 2), randn(n, 2))}
        close_to_host({'y = x \ (1:rows(x))''', '[y{1:2}] = qr(x, 0); y = abs(y{2})'}, A, 2000);
        R = qr(warpArray(A{1}), 0);
        [~, expected] = qr(A{1}, 0);
        is_near(triu(R(1:columns(R), :)), expected, A{1});
    end
    x = linspace(-1, 2, n);
    near(polyfit(warpArray(x), 3 * x.^3 - x + 2, 3), [3, 0, -1, 2], 1e-12);
    raises('unsupported', @() warpArray([zeros(n, 1), x']) \ x', 'not of full rank');
    raises('unsupported', @() warpArray([x', 2 * x']) \ x', 'not of full rank');
    % The CPU leaves columns that depend on one another to the host.
    warpmex.config('Fallback', merge(strcmp(getenv('WARPMEX_BACKEND'), 'cpu'), 'quiet', 'error'));
    A = single(randn(n, 2));
    for scale = [1e-22, 1e-25]
        near(scale * (warpArray(scale * A) \ (A * [1; 2])), single([1; 2]), 1e-5);
        for B = {[scale * A(:, 1), A * [1; 1], A(:, 1).^2], [eye(n, 1), eye(n, 1) + scale * A(:, 1), A(:, 2)]}
            R = qr(warpArray(B{1}), 0);
            R = double(gather(triu(R(1:3, :))));
            near(R' * R / n, double(B{1})' * double(B{1}) / n, 1e-5);
        end
    end
end

function test_factors_give_the_matrix_back()
    for A = matrices()
        [A, G] = deal(A{1}, warpArray(A{1}));
        for option = {{}, {'econ'}}
            [U, S, V] = svd(G, option{1}{:});
            [Q, R] = qr(G, option{1}{:});
            width = merge(isempty(option{1}), rows(A), min(size(A)));
            assert([columns(U), columns(Q)], [width, width]);
            cellfun(@(product) is_near(product, A, A), {U * S * V', Q * R});
            cellfun(@(basis) is_near(basis' * basis, eye(columns(basis)), A), {U, V, Q});
            assert(isequal(R, triu(R)) && ~any(imag(R(1:rows(R) + 1:rows(R) * min(size(R))))));
        end
        [L, U, P] = lu(G);
        is_near(P' * L * U, A, A);
        H = A * A' + (A * A')';
        [V, D] = eig(warpArray(H));
        is_near(V * D * V', H, A);
        assert(isreal(D) && issorted(gather(diag(D))));
    end
end

function test_what_the_libraries_cannot_do_goes_to_the_host()
    raises('unsupported', @() eig(warpArray([1, 2; 3, 4])), 'not symmetric');
    raises('unsupported', @() svd(warpArray([1, NaN])), 'NaN');
    warpmex.config('Fallback', 'quiet');
    close_to_host({'y = eig(x(1:2, :))', 'y = x \ [1; 2; 4]', 'y = svd(1e200 * x)', '[L, U] = lu([0 * x, x]); y = L * U', ...
                   '[Q, R] = qr(x); y = Q * R', 'y = norm(x / 0)', 'y = det(x(1:2, :) / 0)'}, {[1, 2; 2, 4; 3, 6]}, 16);
    like_host({'y = svd(x)', 'y = det(x)', 'y = pinv(x)', 'y = rank(x)', 'y = expm(x)'}, {[]});
end

function test_small_pages_take_one_kernel()
    for extents = [2, 3, 4, 4, 2; 2, 3, 4, 2, 3]
        A = randn([extents', 9]);
        [A(:, :, 1), A(:, :, 2), A(:, :, 3), A(:, :, 4)] = deal(0, 1, eye(extents'), 1e200 * A(:, :, 5));
        [U, S, V] = pagesvd(warpArray(A));
        scale = max(1, max(max(abs(A))));
        near(pagemtimes(pagemtimes(U, S), 'none', V, 'transpose') ./ scale, A ./ scale, 1e-14);
        near(pagemtimes(U, 'transpose', U, 'none'), repmat(eye(extents(1)), 1, 1, 9), 1e-14);
        near(pagesvd(warpArray(A))(:, :, 9), svd(A(:, :, 9)), 1e-14);
        H = single(pagemtimes(warpArray(A ./ scale), 'none', A ./ scale, 'transpose'));
        [V, D] = pageeig(H);
        near(pagemtimes(pagemtimes(V, D), 'none', V, 'transpose'), gather(H), 1e-5);
        near(pageeig(H)(:, :, 9), eig(gather(H(:, :, 9))), 1e-5);
    end
    A = warpmex.wait(warpArray(randn(3, 3, 500) + 4 * full(eye(3))));
    near(pagemtimes(A, pagemldivide(A, [1; 2; 3])), repmat([1; 2; 3], 1, 1, 500), 1e-10);
    assert(growth('Launches', @() pageinv(A)) < 9 && growth('Launches', @() pagesvd(A)) < 9);
end

function test_other_pages()
    A = complex(randn(5, 3, 2, 2), 1);
    [U, S, V] = pagesvd(warpArray(A), 'econ');
    near(pagemtimes(pagemtimes(U, S), 'none', V, 'ctranspose'), A, 1e-13);
    for p = {2, 1, Inf, 'fro'}
        near(pagenorm(warpArray(A), p{1})(1, 1, 2, 2), norm(A(:, :, 2, 2), p{1}), 1e-13);
    end
    near(pagemldivide(warpArray(A), ones(5, 1))(:, :, 2), A(:, :, 2) \ ones(5, 1), 1e-12);
    raises('argument', @() pagesvd(warpArray(A), 'thin'), '''thin''');
    warpmex.config('Fallback', 'quiet');
    warning('off', 'Octave:singular-matrix', 'local');
    same(pageinv(warpArray(cat(3, [2, 0; 0, 4], zeros(2)))), cat(3, [0.5, 0; 0, 0.25], Inf(2)) + 0);
    [V, D] = pageeig(warpArray(cat(3, [1, 2; 0, 3], [0, 1; -1, 0])));
    near(V(:, :, 2) * D(:, :, 2) / V(:, :, 2), [0, 1; -1, 0], 1e-14);
end

function test_small_eigenvalues_of_lopsided_pages()
    for sample = {single([1e4, 1; 1, 2e-4]), [1, 1e-9; 1e-9, 2e-18]}
        values = pageeig(warpArray(repmat(sample{1}, 1, 1, 2)));
        near(min(values(:)) / (sample{1}(4) / 2), ones(class(sample{1})), 1e-6);
    end
end
