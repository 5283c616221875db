function matrices = quat2rotm(varargin)
    % WARPMEX.QUAT2ROTM  Rotation matrices from quaternions.
    %   R = WARPMEX.QUAT2ROTM(Q) is 3 x 3 x P for rows [w x y z], which are normalised.
    %
    %   Example:
    %     R = warpmex.quat2rotm([1, 1, 0, 0])
    %
    %   See also warpmex.rotm2quat, warpmex.rotatepoints.
    matrices = invoke__(warpArray(), 'quat2rotm', varargin{:});
end
