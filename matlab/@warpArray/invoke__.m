function varargout = invoke__(~, varargin)
% INVOKE__  Private: the warpmex package's way to the MEX file. It may change in any release.
    [varargout{1:nargout}] = invoke(varargin{:});
end
