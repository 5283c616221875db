function varargout = arrayfun(f, varargin)
    % ARRAYFUN  Applies an M function to each element, in one kernel.
    %   [A, B, ...] = ARRAYFUN(F, X, Y, ...) compiles F from its source. The inputs expand implicitly.
    %
    %   See also warpmex.map, warpmex.reduce.
    count = nargout;
    if count == 0
        count = result_count(f);
    end
    [varargout{1:count}] = run_compiled('arrayfun', {f}, varargin);
end
