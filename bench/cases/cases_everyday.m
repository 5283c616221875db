function cases_everyday()
    % CASES_EVERYDAY  Products, rearranging, sorting and a stencil.
    for type = {'single', 'double'}
        A = warpmex.wait(warpArray.randn(4096, type{1}));
        measure(['4096^2 product, ', type{1}], @() A * A, @(C) close_to(C(7, :), gather(A(7, :)) * gather(A), 1e-4), ...
                'Peer', {'product', 4096, sizeof(A) / numel(A)});
    end
    count = 2^26;
    x = warpmex.wait(warpArray.randn(count, 1, 'single'));
    A = reshape(x, 512, 256, 512);
    measure('`permute(A, [3 1 2])`, 2^26', @() permute(A, [3, 1, 2]), @(B) B(5, 6, 7) == A(6, 7, 5), 'Bytes', 2 * sizeof(A));
    A = reshape(x, 8192, 8192);
    half = warpmex.wait(A(1:4096, :));
    measure('`[A; B]`, 2^26', @() [half; half], @(C) isequal(C(4097:end, :), half), 'Bytes', 2 * sizeof(A));
    measure('`[s,i] = sort(x)`, 2^26', @() sort(x), @(s, i) all(diff(s) >= 0) && isequal(s, x(i)), 'Peer', {'sort', count});
    measure('`x(x > 0)`, 2^26', @() x(x > 0), @(y) numel(y) == nnz(x > 0) && min(y) > 0, 'Peer', {'select', count});
    bytes = warpmex.wait(warpArray.randi(255, 100, 2^23, 'uint8'));
    measure('`sum(x)`, uint8, 100 x 2^23', @() sum(bytes), @(y) y(end) == sum(gather(bytes(:, end))), 'Bytes', 108 * 2^23);
    measure('`[m,i] = max(x)`, the same', @() max(bytes), @(m, i) bytes(i(end), end) == m(end), 'Bytes', 109 * 2^23);
    warpmex.compat('on');
    measure('heat stencil, 4096^2, 1,000 steps', @() heat_equation(4096, 1000), ...
            @(u) close_to(sum(u, 'all'), 2049^2, 1e-12), 'Peer', {'heat', 4096, 1000});
    warpmex.compat('off');
end
