function varargout = map(varargin)
    [varargout{1:nargout}] = compiled__(warpArray(), 'map', varargin{:});
end
