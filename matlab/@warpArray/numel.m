function count = numel(array, varargin)
    % NUMEL  Number of elements.
    %   N = NUMEL(A, I, J, ...) is the number that those subscripts would pick.
    [extents{1:max(nargin - 1, 1)}] = size(array);
    for k = 1:nargin - 1
        if ~strcmp(varargin{k}, ':')
            extents{k} = numel(varargin{k});
        end
    end
    count = prod([extents{:}]);
end
