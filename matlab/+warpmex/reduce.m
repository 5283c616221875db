function varargout = reduce(varargin)
    % WARPMEX.REDUCE  Folds an array with any associative operator, keeping the operands in order.
    %   R = WARPMEX.REDUCE(OP, X) is OP(OP(X(1), X(2)), X(3)) and so on, grouped in any way.
    %   [V, K] = WARPMEX.REDUCE(OP, {V, K}) folds tuples with [v, k] = OP(v1, k1, v2, k2).
    %   Options, as names and values:
    %     'Dim'    a dimension, a vector of them or 'all'; by default as for SUM
    %     'Init'   applied once, on the left; the result where there are no elements
    %     'Map'    applied to each element first. With one more argument, that is the position from 1
    %     'Range'  [first last] along the dimension; nothing outside it is read
    %
    %   Example:
    %     total = warpmex.reduce(@plus, warpArray([1, -2, 3]), 'Map', @abs)
    %
    %   See also warpmex.scan, warpmex.map.
    [varargout{1:max(nargout, 1)}] = compiled__(warpArray(), 'reduce', varargin{:});
end
