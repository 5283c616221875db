function count = gpuDeviceCount(varargin)
    % GPUDEVICECOUNT  The number of GPUs. The CPU back end counts as one, so that programs run.
    device = warpmex.device();
    count = max(device.DeviceCount, 1);
end
