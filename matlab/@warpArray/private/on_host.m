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
        if issparse(result)
            varargout{k} = sparse_result(result, varargin(cellfun('isclass', varargin, 'warpArray')));
        elseif (isnumeric(result) || islogical(result)) && ~isscalar(result)
            varargout{k} = warpArray(result);
        end
    end
end

function result = sparse_result(result, arrays)
    matrices = arrays(cellfun(@issparse, arrays));
    if ~isempty(matrices) && ~isscalar(result) && size(result, 1) <= max(8 * nnz(result), 2^24)
        result = warpArray(result);
        % The host has no sparse singles.
        if isfloat(result) && any(cellfun(@(matrix) strcmp(underlyingType(matrix), 'single'), matrices))
            result = single(result);
        end
    end
end
