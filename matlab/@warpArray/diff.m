function result = diff(array, order, dimension)
    % DIFF  Differences of neighbours. It is lazy, and fuses.
    %   D = DIFF(A, N, DIM) takes them N times along a dimension.
    if nargin < 2 || isempty(order)
        order = 1;
    end
    order = gather(order);
    if ~isscalar(order) || ~(order >= 0) || mod(order, 1) ~= 0 || (nargin > 2 && ~any(gather(dimension) == 1:64))
        error('warpmex:argument', 'diff: the order and the dimension must be whole numbers.');
    end
    result = warpArray(array);
    for step = 1:min(order, sum(size(array)))
        if nargin > 2
            along = gather(dimension);
        elseif isscalar(result)
            result = zeros(0, 'like', +result);
            return
        else
            along = first_long_dimension(result);
        end
        count = size(result, along);
        result = part_along(result, along, 2:count) - part_along(result, along, 1:count - 1);
    end
end
