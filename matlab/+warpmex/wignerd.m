function matrices = wignerd(varargin)
    % WARPMEX.WIGNERD  Wigner's rotation matrices.
    %   D = WARPMEX.WIGNERD(J, BETA) is the small d, (2J+1) x (2J+1) x numel(BETA), with m = +J first
    %   and Sakurai's signs. J goes from 0 to 512 in halves.
    %   D = WARPMEX.WIGNERD(J, ALPHA, BETA, GAMMA) is exp(-i m' ALPHA) d(BETA) exp(-i m GAMMA).
    %
    %   Example:
    %     d = warpmex.wignerd(1 / 2, pi / 3)
    %
    %   See also warpmex.steermat.
    matrices = invoke__(warpArray(), 'wignerd', varargin{:});
end
