function array = gpuArray(varargin)
    % GPUARRAY  MATLAB's name for warpArray. gpuArray.zeros(...) and its kin work too.
    array = warpArray(varargin{:});
end
