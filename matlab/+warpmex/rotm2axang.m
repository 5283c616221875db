function turns = rotm2axang(varargin)
    % WARPMEX.ROTM2AXANG  Axes and angles from rotation matrices.
    %   A = WARPMEX.ROTM2AXANG(R) has a row [x y z angle] for each page of R, with the angle in [0, pi].
    %   The identity gives [0 0 1 0].
    %
    %   Example:
    %     a = warpmex.rotm2axang(diag([1, -1, -1]))
    %
    %   See also warpmex.axang2rotm.
    turns = invoke__(warpArray(), 'rotm2axang', varargin{:});
end
