function cases_core()
    % CASES_CORE  Reductions, powers and transfers on 2^28 singles.
    count = 2^28;
    [G, column] = random_array(count, 'single');
    [x, repeats] = deal(double(column), count / numel(column));
    [peak, at] = max(column);
    measure('`sum(x)`', @() sum(G), @(s) close_to(s, repeats * sum(x), 1e-3), 'Bytes', 4 * count, 'Peer', {'total'});
    measure('`[m,i] = max(x)`', @() max(G), @(m, i) m == peak && i == at, 'Bytes', 4 * count, 'Peer', {'locate'});
    measure('`sum(abs(x).^4)`', @() sum(abs(G).^4), @(s) close_to(s, repeats * sum(x.^4), 1e-6), ...
            'Bytes', 4 * count, 'Peer', {'power_sum'});
    measure('`x.^4`', @() G.^4, @(y) close_to(sum(y), repeats * sum(x.^4), 1e-6), ...
            'Bytes', 8 * count, 'Peer', {'power', 4});
    measure('`abs(x).^2.37`', @() abs(G).^2.37, @(y) close_to(sum(y), repeats * sum(abs(x).^2.37), 1e-6), ...
            'Bytes', 8 * count, 'Peer', {'power', 2.37});
    host = repmat(column, repeats, 1);
    measure('upload of 1 GiB', @() warpArray(host), @(H) isequal(H, G), 'Peer', {'upload'});
    measure('gather of 1 GiB', @() gather(G), @(y) isequal(y, host), 'Peer', {'gather'});
    small = warpArray(column(1:256));
    measure('`sum` of 256 values', @() sum(small), @(s) close_to(s, sum(x(1:256)), 1e-4), 'Peer', {'small_sum'});
end
