function answer = isgpuarray(value)
    % ISGPUARRAY  Whether a value is on the device.
    answer = isa(value, 'warpArray');
end
