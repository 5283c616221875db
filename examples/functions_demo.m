function functions_demo()
    % FUNCTIONS_DEMO  One use each of arrayfun, warpmex.map, warpmex.reduce and warpmex.scan.
    points = warpArray(linspace(-2, 1, 400)) + 1i * linspace(-1.5, 1.5, 400)';
    counts = arrayfun(@escape_time, points, 200);
    fprintf('area of the Mandelbrot set: about %.2f\n', 9 * mean(counts == 200, 'all'));

    prices = [9.5, 12, 7.25];
    cost = warpmex.map(@(item, amount) prices(item) * amount, [3, 1, 2], [4, 2, 1]);
    fprintf('cost of each order: %s\n', mat2str(cost));

    lengths = warpArray(int32([3, 9, 4, 9, 1]));
    [longest, where] = warpmex.reduce(@longer, lengths, 'Map', @(n, position) deal(n, position));
    fprintf('the longest is %d, first at %d\n', longest, where);

    % y(k) = a(k) * y(k-1) + b(k) is a scan, because such steps compose associatively.
    [~, smoothed] = warpmex.scan(@(a1, b1, a2, b2) deal(a1 * a2, b1 * a2 + b2), {0.5, [8, 0, 0, 4]});
    fprintf('smoothed: %s\n', mat2str(smoothed));
end

function [n, position] = longer(n, position, other_n, other_position)
    if other_n > n
        n = other_n;
        position = other_position;
    end
end
