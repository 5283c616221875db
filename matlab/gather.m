function varargout = gather(varargin)
    % GATHER  Brings arrays from the device to the host.
    %   [X, Y, ...] = GATHER(A, B, ...) evaluates its arguments together. Host values pass through.
    %
    %   Example:
    %     x = gather(warpArray(1:3) * 2)
    %
    %   See also warpArray.
    varargout = varargin;
end
