function result = diag(array, offset, varargin)
    % DIAG  The diagonal of a matrix, or a matrix with a vector on its diagonal.
    %   D = DIAG(A, K) uses diagonal K, where 0 is the main one. DIAG(V, M, N) goes to the host.
    if nargin < 2
        offset = 0;
    elseif nargin > 2
        result = on_host('diag', array, offset, varargin{:});
        return
    end
    offset = gather(offset);
    if ~ismatrix(array) || ~isnumeric(offset) || ~isscalar(offset) || mod(offset, 1) ~= 0
        error('warpmex:argument', 'diag: it takes a vector or a matrix, and a whole number.');
    end
    offset = double(offset);
    [height, width] = size(array);
    if isvector(array)
        height = numel(array) + abs(offset);
        width = height;
    end
    count = max(min(height - max(-offset, 0), width - max(offset, 0)), 0);
    places = 1 + max(-offset, 0) + max(offset, 0) * height + (0:count - 1) * (height + 1);
    if isvector(array)
        result = subsasgn(zeros(height, 'like', array), struct('type', '()', 'subs', {{places}}), array);
    else
        result = reshape(part_of(array, places), count, double(height + width > 0));
    end
end
