function varargout = arrayfun(f, varargin)
    count = nargout;
    if count == 0
        count = result_count(f);
    end
    [varargout{1:count}] = run_compiled('arrayfun', {f}, varargin);
end
