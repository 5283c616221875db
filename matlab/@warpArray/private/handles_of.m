function values = handles_of(values)
    % HANDLES_OF  Replaces each warpArray in a cell by its handle. The caller must keep the arrays alive.
    on_device = cellfun('isclass', values, 'warpArray');
    for k = 1:numel(values)
        if on_device(k)
            values{k} = values{k}(1).handle;
        end
    end
end
