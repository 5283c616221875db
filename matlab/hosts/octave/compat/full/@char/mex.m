function varargout = mex(varargin)
    % MEX  Hands a .cu file, or a file that links to CUDA, to warpmex.mexcuda. All else goes to Octave's own.
    if any(endsWith(varargin, {'.cu', '.cu"'}) | ismember(varargin, {'-setup', '-lmwgpu', '-lcudart'}))
        warpmex.mexcuda(varargin{:});
        varargout = repmat({0}, 1, nargout);
    else
        [varargout{1:nargout}] = builtin('mex', varargin{:});
    end
end
