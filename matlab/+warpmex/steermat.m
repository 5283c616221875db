function matrices = steermat(varargin)
    % WARPMEX.STEERMAT  Steering matrices of 2-D Riesz coefficients.
    %   S = WARPMEX.STEERMAT(THETA, N) is (N+1) x (N+1) x numel(THETA): one orthogonal matrix for
    %   each angle in radians, for an order N from 0 to 1024. Order 1 is [cos sin; -sin cos].
    %   S is single if THETA is, and a warpArray if THETA is.
    %
    %   Example:
    %     S = warpmex.steermat([0, pi / 4], 2)
    matrices = invoke__(warpArray(), 'steermat', varargin{:});
end
