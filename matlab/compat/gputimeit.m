function seconds = gputimeit(varargin)
    % GPUTIMEIT  MATLAB's name for warpmex.timeit.
    seconds = warpmex.timeit(varargin{:});
end
