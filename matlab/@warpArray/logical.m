function values = logical(array)
    % LOGICAL  Truth of each element, as a host array.
    %   IF and WHILE call this and need a host value. A ~= 0 stays on the device.
    values = invoke('logical', array);
end
