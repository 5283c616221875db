function reset(device, varargin)
    % RESET  Frees every array of a gpuDevice.
    if isfield(device, 'Backend')
        warpmex.release();
    else
        builtin('reset', device, varargin{:});
    end
end
