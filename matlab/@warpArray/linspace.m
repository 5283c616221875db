function values = linspace(first, last, count)
    % LINSPACE  Evenly spaced values on the device.
    %   V = LINSPACE(A, B, N) has N values from A to B, by default 100.
    if nargin < 3
        count = 100;
    end
    [first, last, count] = gather(first, last, count);
    if ~isscalar(first) || ~isscalar(last) || ~isreal(first + last) || ~isfinite(last - first)
        values = on_host('linspace', first, last, count);
        return
    end
    count = max(floor(count), 0);
    step = (double(last) - double(first)) / max(count - 1, 1);
    values = invoke('sequence', first, step, last, count, class(first + last));
end
