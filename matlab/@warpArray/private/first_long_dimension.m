function dimension = first_long_dimension(array)
    % FIRST_LONG_DIMENSION  The first dimension that is not 1, or else 1.
    dimension = max([find(size(array) ~= 1, 1), 1]);
end
