function varargout = scan(varargin)
    [varargout{1:max(nargout, 1)}] = compiled__(warpArray(), 'scan', varargin{:});
end
