function points = rotatepoints(varargin)
    % WARPMEX.ROTATEPOINTS  Applies 3 x 3 matrices to points.
    %   W = WARPMEX.ROTATEPOINTS(R, V) has W(p, :) = (R(:, :, p) * V(p, :)')' for P x 3 points.
    %   One matrix, or one point, serves for all.
    %
    %   Example:
    %     W = warpmex.rotatepoints(warpmex.eul2rotm([pi / 2, 0, 0]), [1, 0, 0; 0, 1, 0])
    %
    %   See also warpmex.eul2rotm, warpmex.quat2rotm.
    points = invoke__(warpArray(), 'rotatepoints', varargin{:});
end
