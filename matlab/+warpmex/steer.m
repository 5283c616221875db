function steered = steer(varargin)
    % WARPMEX.STEER  Steers 2-D Riesz coefficients, without forming the matrices.
    %   P = WARPMEX.STEER(Q, THETA) multiplies each pixel of Q, which is H x W x (N+1), by the
    %   steering matrix of its angle. THETA is H x W or a scalar, and -THETA undoes it.
    %   Orders go from 1 to 1024.
    %
    %   Example:
    %     P = warpmex.steer(rand(4, 5, 3), pi / 6);
    %
    %   See also warpmex.steermax, warpmex.steermat.
    steered = invoke__(warpArray(), 'steer', varargin{:});
end
