function varargout = scan(varargin)
    % WARPMEX.SCAN  The running form of WARPMEX.REDUCE, with the same arguments.
    %   Y = WARPMEX.SCAN(OP, X, ...) has in each place the fold of the elements up to and including it.
    %
    %   Example:
    %     last_nonzero = warpmex.scan(@(a, b) merge(b ~= 0, b, a), [4, 0, 0, 7, 0])
    %
    %   See also warpmex.reduce, cumsum.
    [varargout{1:max(nargout, 1)}] = compiled__(warpArray(), 'scan', varargin{:});
end
