function values = gathered(values)
    % GATHERED  Replaces each warpArray in a row cell by its values. Arrays of one size share a kernel.
    places = find(cellfun('isclass', values, 'warpArray'));
    if isempty(places)
        return
    end
    [values{places}, is_complex] = invoke('gather', values{places});
    if any(is_complex)
        % The host drops an imaginary part that is all zero.
        values(places(is_complex)) = cellfun(@complex, values(places(is_complex)), 'UniformOutput', false);
    end
end
