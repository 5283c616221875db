function display(array)
    name = inputname(1);
    if ~isvarname(name)
        name = 'ans';
    end
    extents = sprintf('x%d', size(array));
    fprintf('%s = %s %s warpArray\n\n', name, extents(2:end), underlyingType(array));
    if ~isempty(array)
        disp(gather(array));
        fprintf('\n');
    end
end
