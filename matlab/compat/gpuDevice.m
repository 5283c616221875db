function device = gpuDevice(index)
    % GPUDEVICE  The device, with MATLAB's property names. GPUDEVICE(INDEX) selects one.
    device = warpmex.device();
    if nargin > 0 && ~isempty(index) && index ~= max(device.Index, 1)
        device = warpmex.device(index);
    end
    device.Index = max(device.Index, 1);
    device.FreeMemory = device.AvailableMemory;
    device.ToolkitVersion = device.CompilerVersion;
    device.SupportsDouble = true;
    device.DeviceSupported = true;
    device.DeviceAvailable = true;
    device.DeviceSelected = true;
    device.SIMDWidth = 32;
    device.MaxThreadBlockSize = [device.MaxThreadsPerBlock, device.MaxThreadsPerBlock, 64];
    device.MaxGridSize = [2^31 - 1, 65535, 65535];
end
