function varargout = wait(varargin)
    invoke__(warpArray(), 'wait', varargin{cellfun('isclass', varargin, 'warpArray')});
    varargout = varargin(1:nargout);
end
