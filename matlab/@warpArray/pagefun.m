function result = pagefun(f, varargin)
    % PAGEFUN  Applies a function to each page, with implicit expansion of the pages.
    %   R = PAGEFUN(@mtimes, A, B) is one call to the device. Other functions run page by page.
    switch func2str(f)
        case 'mtimes'
            result = pagemtimes(varargin{:});
        case 'transpose'
            result = pagetranspose(varargin{1});
        case 'ctranspose'
            result = conj(pagetranspose(varargin{1}));
        otherwise
            numbers = cellfun(@page_numbers, varargin, 'UniformOutput', false);
            blank = zeros(size(plus(0, 0, numbers{:})));
            pages = cell(size(blank));
            for k = 1:numel(pages)
                operands = cellfun(@(a, n) page(a, n + blank, k), varargin, numbers, 'UniformOutput', false);
                pages{k} = f(operands{:});
            end
            result = warpArray(cat(3, pages{:}));
            result = reshape(result, [size(result, 1), size(result, 2), size(blank, 3:max(ndims(blank), 3))]);
    end
end

function numbers = page_numbers(a)
    extents = [1, 1, size(a, 3:max(ndims(a), 3))];
    numbers = reshape(1:prod(extents), extents);
end

function values = page(a, numbers, k)
    values = part_of(a, ':', ':', numbers(k));
end
