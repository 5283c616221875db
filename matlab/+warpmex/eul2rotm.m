function matrices = eul2rotm(varargin)
    % WARPMEX.EUL2ROTM  Rotation matrices from Euler angles.
    %   R = WARPMEX.EUL2ROTM(EUL, SEQUENCE) is 3 x 3 x P for P x 3 radians. The rotations are intrinsic:
    %   the default sequence, 'ZYX', gives Rz * Ry * Rx.
    %
    %   Example:
    %     R = warpmex.eul2rotm([0, pi / 2, 0], 'ZYZ')
    %
    %   See also warpmex.rotm2eul, warpmex.rotatepoints.
    matrices = invoke__(warpArray(), 'eul2rotm', varargin{:});
end
