function [places, columns, values] = find(array, most, direction)
    % FIND  Indices of the elements that are not zero.
    %   K = FIND(A), FIND(A, N) or FIND(A, N, 'last'). [I, J, V] = FIND(...) gives rows, columns and values.
    places = invoke('find', array);
    if nargin > 1
        most = gather(most);
        from_end = nargin > 2 && strcmp(direction, 'last');
        if ~isscalar(most) || ~(most >= 1) || most ~= fix(most) || (nargin > 2 && ~from_end && ~strcmp(direction, 'first'))
            error('warpmex:argument', 'find: write find(A, N), with N from 1 up, and then ''first'' or ''last''.');
        elseif numel(places) > most
            places = part_of(places, (1:most) + from_end * (numel(places) - most));
        end
    end
    if nargout > 2
        values = reshape(part_of(array, places), size(places));
    end
    if nargout > 1
        columns = ceil(places / size(array, 1));
        places = places - (columns - 1) * size(array, 1);
    end
end
