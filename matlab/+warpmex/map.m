function varargout = map(varargin)
    % WARPMEX.MAP  Applies an M function to each element, in one kernel.
    %   [A, B, ...] = WARPMEX.MAP(F, X, Y, ...) is ARRAYFUN for host or device arrays, with implicit
    %   expansion. The results are warpArrays if any input is.
    %
    %   Example:
    %     gain = 3;
    %     y = warpmex.map(@(x) gain * max(x, 0), -2:2)
    %
    %   See also warpmex.reduce, warpmex.scan.
    [varargout{1:nargout}] = compiled__(warpArray(), 'map', varargin{:});
end
