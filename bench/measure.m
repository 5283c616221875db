function measure(name, f, is_right, varargin)
    % MEASURE  Checks a case's results with IS_RIGHT, then times it and prints a line of JSON.
    %   Options: 'Bytes' moved and the 'Limit' to hold them against, the 'Peer' in peers.py with its
    %   parameters, and 'Host', the same work in plain Octave.
    options = struct('Bytes', 0, 'Limit', 'copy', 'Peer', {{''}}, 'Host', []);
    for k = 1:2:numel(varargin)
        options.(varargin{k}) = varargin{k + 1};
    end
    results = cell(1, nargin(is_right));
    [results{:}] = f();
    if ~is_right(results{:})
        error('measure: %s gave a wrong result.', name);
    end
    count = numel(results);
    clear results;
    seconds = warpmex.timeit(f, count);
    [~, kernels, copies] = warpmex.timeit(f, count);
    host = 0;
    if ~isempty(options.Host)
        host = warpmex.timeit(options.Host, count);
    end
    parameters = strjoin(cellfun(@(value) sprintf('%.17g', value), options.Peer(2:end), 'UniformOutput', false), ',');
    fprintf(['{"name": "%s", "seconds": %g, "kernels": %g, "copies": %g, "host": %g, "bytes": %d, ', ...
             '"limit": "%s", "peer": "%s", "parameters": [%s]}\n'], name, seconds, kernels, copies, host, ...
            options.Bytes, options.Limit, options.Peer{1}, parameters);
end
