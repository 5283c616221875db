function answer = size_equal(varargin)
    % SIZE_EQUAL  Test that all arguments have one size.
    sizes = cellfun(@(value) size(value), varargin, 'UniformOutput', false);
    answer = isequal(sizes{1}, sizes{:});
end
