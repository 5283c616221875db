function before = config(varargin)
    % WARPMEX.CONFIG  Reads or changes a setting.
    %   S = WARPMEX.CONFIG() has them all, and V = WARPMEX.CONFIG(NAME) one.
    %   OLD = WARPMEX.CONFIG(NAME, VALUE) changes one and returns what it was.
    %     'MemoryLimit'  the most bytes that arrays may hold, or Inf
    %     'Timeout'      the seconds after which an evaluation is stopped, or Inf
    %     'Fallback'     'warn', 'error' or 'quiet', when a function has to run on the host
    %     'Threads'      the threads of the CPU back end and of transfers
    %
    %   Example:
    %     old = warpmex.config('Timeout', 60);
    %     warpmex.config('Timeout', old);
    %
    %   See also warpmex.device.
    value = invoke__(warpArray(), 'config', varargin{:});
    if nargout > 0 || nargin < 2
        before = value;
    end
end
