function varargout = steermax(varargin)
    % WARPMEX.STEERMAX  The angle at which each pixel responds most.
    %   [THETA, MX] = WARPMEX.STEERMAX(Q, T) maximises abs(T' * S(THETA) * q) over all angles, for each
    %   pixel q of Q, which is H x W x (N+1). T is N+1 weights or a channel's number. THETA is in
    %   (-pi/2, pi/2]; of tied angles it is the nearest to 0, then the positive one. Orders go to 32.
    %   [THETA, MX, SIGNED, STEERED] = WARPMEX.STEERMAX(Q, T) adds the signed response and the steered Q.
    %
    %   Example:
    %     [theta, mx] = warpmex.steermax([0, 0, 1], 1)
    %
    %   See also warpmex.steer, warpmex.riesz.
    [varargout{1:max(nargout, 1)}] = invoke__(warpArray(), 'steermax', varargin{:});
end
