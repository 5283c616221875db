function [failed, varargout] = common_size(varargin)
    scalars = cellfun(@(value) isscalar(value), varargin);
    arrays = varargin(~scalars);
    varargout = varargin;
    failed = double(~size_equal(arrays{:}));
    if ~failed && any(scalars) && ~all(scalars)
        for k = find(scalars)
            varargout{k} = repmat(varargin{k}, size(arrays{1}));
        end
    end
end
