function picture = iriesz(varargin)
    % WARPMEX.IRIESZ  The inverse Riesz transform.
    %   I = WARPMEX.IRIESZ(Q) rebuilds the image, less its mean, from H x W x (N+1) coefficients.
    %
    %   Example:
    %     I = warpmex.iriesz(warpmex.riesz(magic(4), 2))
    %
    %   See also warpmex.riesz.
    picture = invoke__(warpArray(), 'iriesz', varargin{:});
end
