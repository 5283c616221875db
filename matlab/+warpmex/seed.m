function seed(varargin)
    % WARPMEX.SEED  Restarts the device's random numbers.
    %   WARPMEX.SEED(N) takes a whole number. Both back ends give the same stream, and a new process
    %   starts as if seeded with 0. The host's generators are separate.
    %
    %   Example:
    %     warpmex.seed(42);
    %     x = warpArray.rand(2, 3)
    %
    %   See also warpArray.
    invoke__(warpArray(), 'seed', varargin{:});
end
