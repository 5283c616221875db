function quaternions = rotm2quat(varargin)
    % WARPMEX.ROTM2QUAT  Unit quaternions from rotation matrices.
    %   Q = WARPMEX.ROTM2QUAT(R) has a row [w x y z] for each page of R, with w >= 0.
    %
    %   Example:
    %     q = warpmex.rotm2quat(diag([1, -1, -1]))
    %
    %   See also warpmex.quat2rotm.
    quaternions = invoke__(warpArray(), 'rotm2quat', varargin{:});
end
