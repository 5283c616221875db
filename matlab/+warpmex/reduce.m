function varargout = reduce(varargin)
    [varargout{1:max(nargout, 1)}] = compiled__(warpArray(), 'reduce', varargin{:});
end
