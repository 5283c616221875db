function varargout = on_host(name, varargin)
    % ON_HOST  Runs a function on gathered arguments, and uploads its results that are arrays.
    values = gathered(varargin);
    for k = find(cellfun('isclass', values, 'cell'))
        values{k} = gathered(values{k});
    end
    [varargout{1:nargout}] = feval(name, values{:});
    for k = 1:nargout
        result = varargout{k};
        if (isnumeric(result) || islogical(result)) && ~isscalar(result) && ~issparse(result)
            varargout{k} = warpArray(result);
        end
    end
end
