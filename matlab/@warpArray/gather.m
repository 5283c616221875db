function varargout = gather(varargin)
    varargout = gathered(varargin);
end
