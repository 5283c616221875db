function result = norm(array, varargin)
    % NORM  Norm of a vector, or the 1, Inf or Frobenius norm of a matrix. Others go to the host.
    options = [gathered(varargin), {2}];
    p = options{1};
    if strcmpi(p, 'inf') || strcmpi(p, '-inf')
        p = str2double(p);
    end
    column = reshape(array, [], 1);
    if nargin > 2 || ~ismatrix(array) || ~isfloat(array)
        result = on_host('norm', array, varargin{:});
    elseif strcmpi(p, 'fro') || isempty(array)
        result = vecnorm(column, 2, 1);
    elseif isvector(array) && isnumeric(p)
        result = vecnorm(column, p, 1);
    elseif isequal(p, 1) || isequal(p, Inf)
        result = max(sum(abs(array), 1 + isinf(p)), [], 'all', 'includenan');
    else
        result = on_host('norm', array, varargin{:});
    end
end
