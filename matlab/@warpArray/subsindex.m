function positions = subsindex(array)
    % SUBSINDEX  Lets a warpArray index a host array.
    positions = gather(array);
    if islogical(positions)
        positions = find(positions);
    end
    positions = double(positions) - 1;
end
