function [G, column] = random_array(count, type)
    % RANDOM_ARRAY  A device column that repeats a host COLUMN of 2^16 normal values, which is quicker
    % to make and to check than a host array of its size.
    column = randn(2^16, 1, type);
    G = warpmex.wait(reshape(warpArray(column) .* ones(1, count / 2^16, type), [], 1));
end
