function measure(name, f, is_right, varargin)
    % MEASURE  Checks a case's results with IS_RIGHT, then times it and prints a line of JSON.
    %   Options: 'Bytes' moved and the 'Limit' to hold them against, the 'Peer' in peers.py with its
    %   parameters, and 'Host', the same work in plain Octave.
    options = struct('Bytes', 0, 'Limit', 'copy', 'Peer', {{''}}, 'Host', []);
    for k = 1:2:numel(varargin)
        options.(varargin{k}) = varargin{k + 1};
    end
    results = cell(1, nargin(is_right));
    before = warpmex.stats();
    [results{:}] = f();
    warpmex.wait(results{:});
    after = warpmex.stats();
    if ~is_right(results{:})
        error('measure: %s gave a wrong result.', name);
    end
    [count, on_device] = deal(numel(results), isobject(results{1}));
    clear results;
    row = struct('name', name, 'bytes', options.Bytes, 'limit', options.Limit, 'peer', {options.Peer}, ...
                 'allocated', after.AllocatedBytes - before.AllocatedBytes);
    row.seconds = median_time(f, count, on_device);
    row.inside = median_time_inside(f, count);
    if ~isempty(options.Host)
        row.host = median_time(options.Host, count, false);
    end
    print_row(row);
end

function answer = wants_more(samples, elapsed)
    % Fewer than WARPMEX.TIMEIT takes, since there are hundreds of cases.
    answer = numel(samples) < 3 || (numel(samples) < 15 && elapsed < 0.05);
end

function seconds = median_time(f, count, on_device)
    samples = [];
    while wants_more(samples, sum(samples))
        results = cell(1, count);
        if on_device && count == 1
            % Filling a cell would take longer than a small kernel does.
            start = tic();
            warpmex.wait(f());
            seconds = toc(start);
        else
            start = tic();
            [results{:}] = f();
            if on_device
                warpmex.wait(results{:});
            end
            seconds = toc(start);
        end
        samples(end + 1) = seconds;
    end
    seconds = median(samples) - time_of_the_clock();
end

function seconds = time_of_the_clock()
    % TIC and TOC take microseconds, where the peers' clock takes next to nothing.
    seconds = Inf;
    for k = 1:9
        start = tic();
        elapsed = toc(start);
        seconds = min(seconds, elapsed);
    end
end

function seconds = median_time_inside(f, count)
    [gateway, samples, start] = deal(warpArray(), [], tic());
    while wants_more(samples, toc(start))
        [kernels, copies] = invoke__(gateway, 'clocks', true);
        results = cell(1, count);
        [results{:}] = f();
        warpmex.wait(results{:});
        [kernels(2), copies(2)] = invoke__(gateway, 'clocks', false);
        samples(end + 1) = merge(diff(kernels) > 0, diff(kernels), diff(copies));
    end
    seconds = median(samples);
end
