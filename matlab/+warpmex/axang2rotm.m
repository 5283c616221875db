function matrices = axang2rotm(varargin)
    % WARPMEX.AXANG2ROTM  Rotation matrices from axes and angles.
    %   R = WARPMEX.AXANG2ROTM(A) is 3 x 3 x P for rows [x y z angle]. The axes are normalised.
    %
    %   Example:
    %     R = warpmex.axang2rotm([0, 1, 0, pi / 2])
    %
    %   See also warpmex.rotm2axang, warpmex.rotatepoints.
    matrices = invoke__(warpArray(), 'axang2rotm', varargin{:});
end
