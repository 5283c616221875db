function channels = riesz(varargin)
    % WARPMEX.RIESZ  The Riesz transform of an image.
    %   Q = WARPMEX.RIESZ(I, N) is H x W x (N+1). Channel n+1 differentiates n times along dimension 1
    %   and N-n times along dimension 2. The image is taken as periodic, and its mean is dropped.
    %
    %   Example:
    %     Q = warpmex.riesz(rand(6, 7), 2);
    %
    %   See also warpmex.iriesz, warpmex.steermax.
    channels = invoke__(warpArray(), 'riesz', varargin{:});
end
