function maps_like_host(f, varargin)
    % Checks ARRAYFUN on the device against the host's interpreter, to within a few ulp.
    on_device = cellfun(@warpArray, varargin, 'UniformOutput', false);
    result = arrayfun(f, on_device{:});
    assert(class(result), 'warpArray');
    same(result, arrayfun(f, varargin{:}), 8, func2str(f));
end
