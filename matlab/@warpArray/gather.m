function varargout = gather(varargin)
    % GATHER  Brings arrays from the device to the host.
    %   [X, Y, ...] = GATHER(A, B, ...) evaluates its arguments together. Host values pass through.
    %
    %   See also warpArray.
    varargout = gathered(varargin);
end
