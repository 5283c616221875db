function matrices = steermat3(varargin)
    % WARPMEX.STEERMAT3  Steering matrices of 3-D Riesz coefficients.
    %   S = WARPMEX.STEERMAT3(R, N) is K x K x P for 3 x 3 x P matrices R, with K = (N+1)(N+2)/2.
    %   Orders go to 10.
    %
    %   Example:
    %     S = warpmex.steermat3(warpmex.eul2rotm([0.3, 0.2, 0.1]), 2)
    %
    %   See also warpmex.steer3.
    matrices = invoke__(warpArray(), 'steermat3', varargin{:});
end
