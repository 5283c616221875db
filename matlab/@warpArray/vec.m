function column = vec(array)
    % VEC  The elements as a column, A(:).
    column = reshape(array, [], 1);
end
