function steered = steer3(varargin)
    % WARPMEX.STEER3  Steers 3-D Riesz coefficients, without forming the matrices.
    %   P = WARPMEX.STEER3(Q, R) steers Q, which is K x X x Y x Z, by one orthogonal 3 x 3 matrix or
    %   by one for each voxel. WARPMEX.STEER3(P, R, 'inverse') undoes it. Orders go to 10.
    %
    %   Example:
    %     P = warpmex.steer3(rand(6, 4, 4, 4), warpmex.eul2rotm([0.3, 0.2, 0.1]));
    %
    %   See also warpmex.steermat3.
    steered = invoke__(warpArray(), 'steer3', varargin{:});
end
