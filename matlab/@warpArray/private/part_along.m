function part = part_along(array, dimension, places)
    % PART_ALONG  The part of an array at some places along one dimension.
    subscripts = repmat({':'}, 1, max(ndims(array), dimension));
    subscripts{dimension} = places;
    part = part_of(array, subscripts{:});
end
