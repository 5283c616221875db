function last = end(array, position, count)
    % END  The last index of one subscript.
    extents = [size(array), ones(1, count)];
    if position < count
        last = extents(position);
    else
        last = prod(extents(position:numel(extents)));
    end
end
