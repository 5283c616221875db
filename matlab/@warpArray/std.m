function result = std(varargin)
    % STD  Standard deviation: the square root of VAR, with the same arguments.
    result = sqrt(var(varargin{:}));
end
