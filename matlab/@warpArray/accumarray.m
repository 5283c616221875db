function sums = accumarray(subscripts, values, varargin)
    % ACCUMARRAY  Sums values by subscript, with the same bits on every run.
    %   S = ACCUMARRAY(SUBS, VALUES, SIZE). Another function or fill value goes to the host.
    options = [gathered(varargin), cell(1, 4)];
    [extents, f, fill, as_sparse] = options{1:4};
    if iscell(subscripts)
        subscripts = cellfun(@(column) reshape(column, [], 1), subscripts, 'UniformOutput', false);
        subscripts = horzcat(subscripts{:});
    end
    if ~(isempty(f) || isequal(f, @sum)) || any(fill ~= 0) || any(as_sparse)
        sums = on_host('accumarray', subscripts, values, varargin{:});
        return
    end
    subscripts = double(warpArray(subscripts));
    count = size(subscripts, 2);
    if count > 1
        reach = gather(max([subscripts; zeros(1, count)], [], 1));
        if isempty(extents)
            extents = reach;
        end
        if numel(extents) ~= count || any(reach > extents(:)') || any(subscripts < 1 | mod(subscripts, 1) ~= 0, 'all')
            error('warpmex:index', 'accumarray: the subscripts must be whole numbers from 1 up, within the size.');
        end
        subscripts = 1 + sum((subscripts - 1) .* cumprod([1, reshape(extents(1:end - 1), 1, [])]), 2);
    end
    sums = invoke('accumarray', subscripts, reshape(values, [], 1), extents);
end
