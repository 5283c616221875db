function gpurng(seed, varargin)
    % GPURNG  Seeds the device's random numbers with a number, 'default' or 'shuffle'.
    if strcmp(seed, 'default')
        seed = 0;
    elseif strcmp(seed, 'shuffle')
        seed = floor(now() * 864e5);
    end
    warpmex.seed(seed);
end
