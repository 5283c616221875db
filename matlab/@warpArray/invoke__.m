function varargout = invoke__(~, name, varargin)
% INVOKE__  Private: the warpmex package's way to the MEX file. It may change in any release.
    [varargout{1:nargout}] = invoke(name, varargin{:});
end
