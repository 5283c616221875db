function answer = canUseGPU()
    % CANUSEGPU  Whether gpuArray works, which it does on either back end.
    answer = gpuDeviceCount() > 0;
end
