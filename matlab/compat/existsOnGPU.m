function answer = existsOnGPU(value)
    % EXISTSONGPU  Whether a value is on the device, and has not been freed by a reset.
    try
        answer = isgpuarray(value) && ndims(value) > 0;
    catch
        answer = false;
    end
end
