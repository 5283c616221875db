function part = pick_along(array, dimension, places)
    % PICK_ALONG  The part of an array at some places along one dimension.
    subscripts = repmat({':'}, 1, max(ndims(array), dimension));
    subscripts{dimension} = places;
    part = pick(array, subscripts{:});
end
