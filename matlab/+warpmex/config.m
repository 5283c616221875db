function before = config(varargin)
    value = invoke__(warpArray(), 'config', varargin{:});
    if nargout > 0 || nargin < 2
        before = value;
    end
end
