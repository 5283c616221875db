function varargout = on_host(name, varargin)
    % ON_HOST  Runs a function on gathered arguments, and uploads its results that are arrays.
    %   A sparse one stays on the host if no sparse argument was on the device, or if it has very many empty rows.
    values = gathered(varargin);
    for k = find(cellfun('isclass', values, 'cell'))
        values{k} = gathered(values{k});
    end
    [varargout{1:nargout}] = feval(name, values{:});
    for k = 1:nargout
        result = varargout{k};
        if (isnumeric(result) || islogical(result)) && ~isscalar(result) && (~issparse(result) || goes_back(result, varargin))
            varargout{k} = warpArray(result);
        end
    end
end

function answer = goes_back(result, values)
    answer = size(result, 1) <= max(8 * nnz(result), 2^24) && ...
        any(cellfun(@issparse, values(cellfun('isclass', values, 'warpArray'))));
end
