function [is_range, subscripts] = subscripts_of(subscripts)
    % SUBSCRIPTS_OF  Replaces each long range by [first step count], which spares expanding it.
    is_range = false(size(subscripts));
    for k = 1:numel(subscripts)
        values = subscripts{k};
        if ~isobject(values) && numel(values) > 64 && ~isempty(strfind(typeinfo(values), 'range'))
            subscripts{k} = [values(1), values(2) - values(1), numel(values)];
            is_range(k) = true;
        end
    end
end
