function array = loadobj(saved)
    % LOADOBJ  Restores a saved handle, which raises warpmex:stale unless its array still lives.
    array = class(struct('handle', saved(1).handle(1:3), 'guard', cell(1, 8)), 'warpArray');
end
