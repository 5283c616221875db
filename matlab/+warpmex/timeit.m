function [seconds, kernel_seconds, transfer_seconds] = timeit(f, output_count)
    % WARPMEX.TIMEIT  Times a function, with its lazy results evaluated.
    %   T = WARPMEX.TIMEIT(F) is the median time of F() in seconds, after a call to warm up.
    %   T = WARPMEX.TIMEIT(F, N) calls F with N outputs.
    %   [T, K, C] = WARPMEX.TIMEIT(...) also gives the part of that time spent in kernels and in
    %   copies to or from the device.
    %
    %   Example:
    %     G = warpArray(rand(100));
    %     t = warpmex.timeit(@() G.^2)
    %
    %   See also warpmex.wait, warpmex.stats.
    if nargin < 1 || ~isa(f, 'function_handle')
        error('warpmex:argument', 'timeit: the first argument must be a function handle.');
    elseif nargin < 2
        output_count = 1;
    elseif ~isnumeric(output_count) || ~isscalar(output_count) || ~any(output_count == 0:100)
        error('warpmex:argument', 'timeit: the number of outputs must be from 0 to 100.');
    end
    switch_off = onCleanup(@() invoke__(warpArray(), 'clocks', false));
    time_once(f, output_count, false);
    times = typical_times(f, output_count, false);
    [seconds, transfer_seconds] = deal(times(1), times(3));
    if nargout > 1
        % Timing the kernels delays them, so it has runs of its own.
        times = typical_times(f, output_count, true);
        kernel_seconds = times(2);
    end
end

function times = typical_times(f, output_count, in_kernels)
    samples = zeros(0, 3);
    while size(samples, 1) < 3 || (size(samples, 1) < 101 && sum(samples(:, 1)) < 0.2)
        samples(end + 1, :) = time_once(f, output_count, in_kernels);
    end
    times = median(samples, 1);
end

function times = time_once(f, output_count, in_kernels)
    gateway = warpArray();
    [kernels_before, copies_before] = invoke__(gateway, 'clocks', in_kernels);
    results = cell(1, output_count);
    is_waited_for = false;
    start = tic();
    [results{:}] = f();
    for k = 1:output_count
        if isobject(results{k}) && strcmp(class(results{k}), 'warpArray')
            evaluate__(results{k});
            is_waited_for = true;
        end
    end
    if ~is_waited_for
        evaluate__(gateway);
    end
    elapsed = toc(start);
    [kernels, copies] = invoke__(gateway, 'clocks', false);
    times = [elapsed, kernels - kernels_before, copies - copies_before];
end
