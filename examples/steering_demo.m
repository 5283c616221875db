function steering_demo(picture, map_file)
    % STEERING_DEMO  The main job on one picture, timed beside plain Octave.
    %   STEERING_DEMO(FILE) or STEERING_DEMO(MATRIX) finds each pixel's angle, builds its order-8
    %   steering matrix, checks every matrix's norm and finds the strongest edge.
    %   STEERING_DEMO(..., MAP_FILE) goes on to write the picture's orientation map.
    order = 8;
    if nargin < 1 || isempty(picture)
        picture = file_in_path(IMAGE_PATH(), 'default.img');
    end
    grey = read_grey(picture);
    device = warpmex.device();
    fprintf('back end  %s: %s (%s)\n', device.Backend, device.Name, device.Reason);
    fprintf('picture   %d x %d pixels\n', rows(grey), columns(grey));

    [gx, gy] = gradient(grey);
    on_device = @() edge_job(warpArray(gx), warpArray(gy), @(theta) warpmex.steermat(theta, order));
    [norm_error, strength, at] = on_device();
    device_seconds = warpmex.timeit(on_device);
    start = tic();
    [host_error, host_strength, host_at] = edge_job(gx, gy, @(theta) plain_steermat(theta, order));
    host_seconds = toc(start);

    fprintf('\n%-14s %-18s %-32s %s\n', '', 'worst norm error', 'strongest edge', 'time');
    report('warpmex', norm_error, strength, at, size(grey), device_seconds);
    report('plain Octave', host_error, host_strength, host_at, size(grey), host_seconds);
    fprintf('\nwarpmex is %.0f times as fast, uploads included.\n', host_seconds / device_seconds);
    if norm_error > 1e-12 || abs(strength - host_strength) > 1e-12 * host_strength
        error('steering_demo: the results disagree.');
    end

    if nargin > 1
        [colours, seconds] = deal(orientation_map(grey), warpmex.timeit(@() orientation_map(grey)));
        imwrite(colours, map_file);
        fprintf('The orientation map took %.2f ms, and is in %s.\n', 1000 * seconds, map_file);
    end
end

function [norm_error, strength, at] = edge_job(gx, gy, steermat)
    % The same code runs on host arrays and on warpArrays.
    S = steermat(atan2(gy, gx));
    % The squares of an orthogonal matrix add up to its number of rows.
    squares = sum(abs(reshape(S, [], numel(gx))).^2, 1);
    norm_error = max(abs(sqrt(squares / rows(S)) - 1));
    [strength, at] = max((gx(:).^2 + gy(:).^2).^0.5);
end

function S = plain_steermat(theta, order)
    % Each entry is a polynomial in the sine and cosine, so all of them are one matrix product.
    side = order + 1;
    coefficients = zeros(side, side, side);
    for n = 0:order
        for m = 0:order
            for k = max(0, n + m - order):min(n, m)
                coefficients(n + 1, m + 1, n + m - 2 * k + 1) = (-1)^(n - k) * nchoosek(n, k) * ...
                    nchoosek(order - n, m - k) * sqrt(nchoosek(order, n) / nchoosek(order, m));
            end
        end
    end
    powers = sin(theta(:)).^(0:order) .* cos(theta(:)).^(order:-1:0);
    S = reshape(reshape(coefficients, [], side) * powers', side, side, []);
end

function report(name, norm_error, strength, at, extents, seconds)
    [row, column] = ind2sub(extents, at);
    edge = sprintf('%.4f at row %d, column %d', strength, row, column);
    fprintf('%-14s %-18.1e %-32s %.2f ms\n', name, norm_error, edge, 1000 * seconds);
end
