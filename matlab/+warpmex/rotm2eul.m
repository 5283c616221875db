function angles = rotm2eul(varargin)
    % WARPMEX.ROTM2EUL  Euler angles from rotation matrices.
    %   EUL = WARPMEX.ROTM2EUL(R, SEQUENCE) is P x 3; the default sequence is 'ZYX'. The middle angle is
    %   in [-pi/2, pi/2], or in [0, pi] if the first axis is also the last. At gimbal lock the first is 0.
    %
    %   Example:
    %     eul = warpmex.rotm2eul([0, -1, 0; 1, 0, 0; 0, 0, 1])
    %
    %   See also warpmex.eul2rotm.
    angles = invoke__(warpArray(), 'rotm2eul', varargin{:});
end
