function tests = test_sparse()
    tests = localfunctions();
end

function values = matrices()
    values = {sprandn(9, 7, 0.3), sprandn(6, 6, 0.4) * (1 + 2i), sprand(5, 8, 0.4) > 0, sparse(3, 4)};
end

function stays_sparse(statements, values)
    % Whether each result is sparse must be as on the host too.
    close_to_host(strcat(statements, '; y = {y, issparse(y)}'), values, 16);
end

function test_there_and_back()
    for S = [matrices(), {sparse([0, 2, 0]), sparse(0, 3), sparse(5)}]
        G = warpArray(S{1});
        assert(issparse(G) && isequal(size(G), size(S{1})) && nnz(G) == nnz(S{1}) && isequal(G, G));
        assert(gather(G), S{1});
        assert(gather(warpArray.sparse(full(G))), S{1});
        assert(sparse(G), S{1});
    end
    [i, j, v] = deal([3, 1, 3, 2, 2], [2, 4, 2, 1, 1], [1, 5, 2, 7, -7]);
    assert(gather(warpArray.sparse(warpArray(i), j, v)), sparse(i, j, v));
    assert(gather(warpArray.sparse(i, 2, true, 4, 5)), sparse(i, 2, true, 4, 5));
    assert(nnz(warpArray.sparse(1e6, 1e6)), 0);
    raises('index', @() warpArray.sparse(i, j, v, 2, 9), '2x9');
    raises('index', @() warpArray.sparse(0, 1, 1), 'index 0');
    raises('size', @() warpArray.sparse(i, 1:2, 1));
    contains_text(evalc('G'), 'sparse double warpArray');
end

function test_arithmetic()
    stays_sparse({'y = x''', 'y = x.''', 'y = -x', 'y = 2 * x', 'y = x / 4', 'y = abs(x)', 'y = x + x .* x', ...
                  'y = x - triu(x)', 'y = x + 1', 'y = x .* reshape(1:numel(x), size(x))', 'y = x + ones(size(x))', ...
                  'y = abs(x) > 0.5', 'y = tril(x, -1)', 'y = diag(x)', 'y = diag(x, 2)', 'y = diag(diag(x), -1)', ...
                  'y = sum(x)', 'y = sum(x, 2)', 'y = mean(1 * x)', 'y = x(2:3, [4, 1, 1])', 'y = x(:, 2)', 'y = x(:)', ...
                  'y = full(x)', ...
                  'y = any(x)', 'y = all(x(:, 1:2), 2)'}, matrices());
    close_to_host({'y = find(x)', '[y{1:3}] = find(x)', 'y = nonzeros(x)', 'y = norm(1 * x, 1)', 'y = norm(1 * x, "inf")', ...
                   'y = norm(1 * x, "fro")', 'y = full(sum(x(:)))', 'y = full(x(2, 3))', 'y = full(trace(1 * x(1:3, 1:3)))'}, ...
                  matrices(), 16);
end

function test_diagonals_and_compression_of_every_shape()
    for S = {sprandn(40, 60, 0.3), sprandn(60, 40, 0.02), sprandn(1, 50, 0.3), sprandn(50, 1, 0.3), sparse(0, 0), sparse(3, 0)}
        assert(gather(warpArray.sparse(warpArray(full(S{1})))), S{1});
    end
    for S = {sprandn(40, 60, 0.3), sprandn(60, 40, 0.02)}
        for k = [-39, -7, 0, 1, 39]
            assert(gather(diag(warpArray(S{1}), k)), sparse(diag(full(S{1}), k)));
        end
    end
    assert(size(diag(warpArray(speye(3)), 9)), [0, 1]);
    raises('limit', @() warpArray.sparse(warpArray.ones(2, 2, 2)), 'two dimensions');
end

function test_sums_and_diagonals_of_many_rows()
    % Whole numbers add exactly. The CPU shares out rows by the hundred.
    stays_sparse({'y = sum(x)', 'y = sum(x, 2)', 'y = diag(x, -3)', 'y = norm(x, 1)', 'y = norm(x, "inf")'}, ...
                 {round(9 * sprandn(700, 600, 0.02))});
    same(full(sum(warpArray(sparse([1, 1, 1], 1:3, [2^54, 1, -2^54], 2, 11)), 2)), [1; 0]);
end

function test_sums_of_different_patterns()
    for densities = [0.5, 0.02, 0, 0.3, 1; 0.02, 0.5, 0.1, 0, 0.3]
        [A, B] = deal(sign(sprandn(37, 45, densities(1))), sign(sprandn(37, 45, densities(2))));
        assert(gather(warpArray(A) - warpArray(B)), A - B);
        assert(gather((warpArray(1i * A) + warpArray(B > 0)) * (1:45)'), (1i * A + (B > 0)) * (1:45)');
    end
end

function test_zeros_stay_zero_when_scaled()
    stays_sparse({'y = x / 0', 'y = Inf * x', 'y = x .* NaN'}, {sprandn(9, 7, 0.3)});
    [A, B] = deal(sparse([1, 0, -2]), sparse([0, Inf, 1]));
    assert(gather(warpArray(A) .* warpArray(B)), A .* B);
    assert(gather(warpArray(A) * warpArray(sparse(Inf))), A * Inf);
end

function test_sparse_arguments_of_other_functions()
    [G, mask, S] = deal(warpArray(magic(3)), warpArray(speye(3)) ~= 0, warpArray(sparse([1, 1i; 1i, 1])));
    same(G(mask), [8; 5; 2]);
    same(G(warpArray(sparse([1, 3])), 1), [8; 4]);
    same(round(mask / 8, 1), full(eye(3)) / 10);
    same(plus(mask, mask, 1), 2 * eye(3) + 1);
    G(mask) = 0;
    same(sum(G(:)), 30);
    assert(issymmetric(S) && ~ishermitian(S));
    assert(size(find(warpArray(sparse(0)))), [0, 0]);
    if getfield(warpmex.device(), 'Native')
        assert(gather(S + speye(2)), sparse([2, 1i; 1i, 2]));
    else
        raises('type', @() S + speye(2), 'warpArray(S)');
    end
end

function test_products()
    stays_sparse({'y = x * ones(columns(x), 1)', 'y = x * (1i * reshape(1:3 * columns(x), [], 3))', 'y = (1:rows(x)) * x', ...
                  'y = x * x''', 'y = x'' * speye(rows(x))'}, matrices());
    A = sprandn(40, 3000, 0.01);
    A(7, :) = 1;
    x = randn(3000, 2);
    near(A * warpArray(x), A * x, 1e-11);
    near(warpArray(A) * single(x), single(A * x), 1e-3);
    same(warpArray(sparse([0, 1; 2, 0])) * [Inf; 1], [1; Inf]);
    raises('size', @() warpArray(A) * x', '40x3000');
    % Empty rows, rows that cross what a block holds at once, and several columns.
    for B = {sprandn(300, 900, 0.002), [sprandn(3, 900, 1); sparse(200, 900); sprandn(70, 900, 0.1)]}
        [B, y] = deal(sign(B{1}), randi(9, 900, 3));
        same(warpArray(B) * y + 0, B * y + 0);
        same(warpArray.sparse(warpArray(single(full(B)))) * single(y) + 0, single(B * y) + 0);
    end
    % Rows for several tasks, and sums that cancel.
    for B = {gallery('poisson', 25), sign(sprandn(600, 600, 0.02))}
        assert(gather(warpArray(B{1}) * B{1}), B{1} * B{1});
        assert(gather(warpArray(1i * B{1}) * (B{1} > 0)), 1i * B{1} * (B{1} > 0));
    end
    % Short rows on the left, some of them empty, with products that are longer than a thread makes at once.
    for longest = [1, 5, 16]
        [k, i] = find((1:longest)' <= mod(1:133, longest + 1));
        [A, B] = deal(sparse(i, mod(7 * i + 3 * k, 50) + 1, k, 133, 50), sign(sprandn(50, 90, 0.2)));
        assert(gather(warpArray(A) * B), A * B);
        singles = cellfun(@(x) {warpArray.sparse(warpArray(single(full(x))))}, {A, B});
        same(full(singles{1} * singles{2}), single(full(A * B)));
    end
end

function test_a_host_matrix_is_uploaded_once_until_it_changes()
    [A, G] = deal(speye(500), warpArray.ones(500, 1));
    same(sum(A * G), 500);
    device = warpmex.device();
    assert(growth('UploadedBytes', @() A * G) == 0 || ~device.Native);
    A(1) = 3;
    same(sum(A * G), 502);
    warpmex.release();
    same(sum(A * warpArray.ones(500, 1)), 502);
end

function test_triangular_systems()
    L = tril(sprandn(30, 30, 0.1), -1) + 3 * speye(30);
    close_to_host({'y = x \ ones(30, 2)', 'y = x'' \ (1i * (1:30)'')', 'y = (1:30) / x'}, {L, L * 1i}, 64);
    close_to_host({'y = x \ reshape(1:90, 30, 3)'}, {L'}, 64);
    raises('unsupported', @() warpArray(L + L') \ ones(30, 1), 'not triangular');
    warpmex.config('Fallback', 'quiet');
    stays_sparse({'y = (x + x'') \ ones(30, 1)', 'y = [x; x]', 'y = max(x)', 'y = x^2', 'y = kron(x, [1, 2])'}, {L});
end

function test_blocks_of_rows_and_columns()
    stays_sparse({'y = x(2:3, :)', 'y = x(:, 2:end)', 'y = x(3, 2:3)', 'y = x(end, :)', 'y = x(2:1, :)', 'y = x(:, 4:3)', ...
                  'y = x(3:-1:1, 1:2:3)', 'y = x(:, :)', 'y = x([2, 5; 7, 1])', 'y = x(x ~= 0)', 'y = x(2:3, :) * x'''}, ...
                 matrices());
    G = warpArray(speye(3));
    raises('index', @() G(2:4, :));
    raises('index', @() G(:, 4));
    raises('index', @() G(10));
end

function test_assignment_and_long_columns_fall_back()
    warpmex.config('Fallback', 'quiet');
    stays_sparse({'y = x; y(2, 3) = true', 'y = x; y(:, 2) = x(:, 1)', 'y = x; y(2, :) = []', 'y = x; y(end + 2, 1) = true', ...
                  'y = x; y(x ~= 0) = false', 'y = x; y([], []) = full(x([], []))'}, matrices());
    G = warpArray.sparse(warpArray(single([1, 0; 0, 2])));
    G(1, 2) = 3;
    same(full(G), single([1, 3; 0, 2]));
    G = warpArray(2 * speye(1e5));
    assert(issymmetric(G) && full(sum(G(:))) == 2e5 && G(1e5 + 2) == 2);
    G(1, 2) = 3;
    assert(isa(G, 'warpArray') && ~issymmetric(G));
    G(1:5e4, 3) = 7;
    assert(nnz(G), 15e4);
end

function test_the_hosts_diagonal_matrices_keep_it_sparse()
    if getfield(warpmex.device(), 'Native')
        % Octave 7's own sum overruns its memory if the matrix is not square.
        stays_sparse({'y = x(1:3, 1:3) - 2 * eye(3)', 'y = diag(1:rows(x)) * x', 'y = x * diag(1i * (1:columns(x)))', ...
                      'y = eye(rows(x))(end:-1:1, :) * x', 'y = (x / 0) .* eye(size(x))'}, matrices());
        assert(nnz(warpArray(speye(1e6)) - eye(1e6)), 0);
    else
        same(warpArray(speye(2)) + eye(2), [2, 0; 0, 2]);
    end
end

function test_what_takes_no_sparse_matrix_says_so()
    G = warpmex.wait(warpArray(speye(3)));
    raises('unsupported', @() subsasgn(G, substruct('()', {1}), 2), 'sparse');
    raises('unsupported', @() fft(G), 'sparse');
    raises('type', @() arrayfun(@(x) x + 1, G), 'full(S)');
    raises('type', @() warpmex.steermat(G, 2), 'full(S)');
    for step = {warpmex.accelerate(@(A, x) A * x + G' * x)}
        for k = 1:4
            same(step{1}(G, warpArray([k; 2; 3])), 2 * [k; 2; 3]);
        end
    end
    captured = warpmex.accelerate(@(x) G * x + G \ x + G' * x);
    for k = 1:5
        same(captured(warpArray([k; 2; 3])), 3 * [k; 2; 3]);
    end
end
