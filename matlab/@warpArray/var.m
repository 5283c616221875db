function [result, centre] = var(array, weight, varargin)
    % VAR  Variance.
    %   V = VAR(A, W, DIMS, NANFLAG) divides by N - 1 if W is 0 or [], and by N if it is 1. A vector of
    %   weights goes to the host.
    if nargin > 1 && ischar(weight)
        varargin = [{weight}, varargin];
    end
    if nargin < 2 || isempty(weight) || ischar(weight)
        weight = 0;
    end
    weight = gather(weight);
    if ~isequal(weight, 0) && ~isequal(weight, 1)
        result = on_host('var', array, weight, varargin{:});
        return
    end
    array = warpArray(array);
    if ~isfloat(array)
        array = double(array);
    end
    if isempty(varargin) && ~isequal(size(array), [0, 0])
        varargin = {first_long_dimension(array)};
    end
    centre = mean(array, varargin{:});
    if isempty(array)
        result = real(centre);
        return
    end
    deviations = array - centre;
    count = numel(array) / numel(centre);
    if any(strcmpi(varargin, 'omitnan'))
        missing = isnan(array);
        count = sum(~missing, varargin{:});
        deviations = subsasgn(deviations, struct('type', '()', 'subs', {{missing}}), 0);
        varargin(strcmpi(varargin, 'omitnan')) = [];
    end
    result = sumsq(deviations, varargin{:}) ./ max(count - 1 + weight, min(count, 1));
end
