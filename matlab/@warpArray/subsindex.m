function positions = subsindex(array)
    positions = gather(array);
    if islogical(positions)
        positions = find(positions);
    end
    positions = double(positions) - 1;
end
