function array = full(array)
    % FULL  The array itself, since a warpArray is never sparse.
end
