function values = gathered(values)
    % GATHERED  Replaces each warpArray in a cell by its values. Arrays of one size share a kernel.
    places = find(cellfun('isclass', values, 'warpArray'));
    if ~isempty(places)
        [values{places}] = invoke('gather', values{places});
    end
end
