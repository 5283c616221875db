function cases_functions()
    % CASES_FUNCTIONS  Users' own functions, and scans.
    count = 2^28;
    [G, column] = random_array(count, 'single');
    total = sum(abs(double(column))) * count / numel(column);
    measure('`reduce(@(a,b) abs(a)+abs(b), x)`', @() warpmex.reduce(@(a, b) abs(a) + abs(b), G), ...
            @(s) close_to(s, total, 1e-6), 'Bytes', 4 * count, 'Peer', {'user_operator'});
    G = warpmex.wait(abs(G));
    measure('`cumsum(x)`', @() cumsum(G), @(y) close_to(max(y), total, 1e-6), ...
            'Bytes', 8 * count, 'Peer', {'running_sum'});
    points = warpmex.wait(warpArray(linspace(-2, 1, 4096)) + 1i * linspace(-1.5, 1.5, 4096)');
    measure('Mandelbrot, 4096^2 by 500 steps', @() arrayfun(@escape_time, points, 500), ...
            @(n) close_to(9 * mean(n == 500, 'all'), 1.515, 0.01), 'Peer', {'mandelbrot', 4096, 500});
    small = warpArray(column(1:256));
    f = @(x) x * x + sin(x) - 3;
    measure('`arrayfun` on 256 values', @() arrayfun(f, small), @(y) close_to(y, arrayfun(f, column(1:256)), 1e-6));
    measure('four operators on 256 values, not evaluated', @() isempty(small + small + small + small + small), @(e) ~e);
end
