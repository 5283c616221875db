function varargout = declined__(~, words, name, varargin)
    % DECLINED__  Private: finishes a call that the library has left to the host, with WORDS -1, or to the interpreter.
    if words == -1
        [varargout{1:nargout}] = on_host(hosts_function(name, varargin), varargin{:});
        return
    end
    switch name
        case 'replay__'
            varargout = accelerated(nargout, varargin{:});
        case 'alone'
            [varargout{1:nargout}] = declined__(warpArray(), words, varargin{:});
        case {'warpArray', 'compress'}
            [columns, rows, values] = find(varargin{1}.');
            varargout = {invoke('compress', rows, columns, values, size(varargin{1}, 1), size(varargin{1}, 2))};
        case {'mtimes', 'mldivide', 'mrdivide', 'plus', 'minus', 'times'}
            operands = cellfun(@uploaded_if_sparse, varargin, 'UniformOutput', false);
            varargout = {invoke(name, operands{:})};
        case 'gather'
            varargout = cellfun(@downloaded, varargin(1:nargout), 'UniformOutput', false);
        case 'bsxfun'
            [a, b] = invoke('expand', varargin{2:3});
            varargout = {feval(varargin{1}, a, b)};
        case 'pagefun'
            varargout = {page_by_page(varargin{:})};
        case {'pagemldivide', 'pageinv'}
            varargout = {page_by_page(str2func(name(5:end)), varargin{:})};
        case 'pageeig'
            [varargout{1:nargout}] = page_by_page(@(page) eig(page, varargin{2:end}), varargin{1});
        case {'cat', 'horzcat', 'vertcat'}
            % Text lives on the host, so this is no fallback.
            parts = gathered(varargin);
            varargout = {feval(name, parts{:})};
        case 'cast'
            varargout = {cast(gather(varargin{1}), 'like', varargin{3})};
        otherwise
            [varargout{1:nargout}] = builtin(name, varargin{:});
    end
end

function f = hosts_function(name, values)
    if strcmp(name, 'subsref')
        f = @(array, varargin) array(varargin{:});
    elseif ~strcmp(name, 'subsasgn')
        f = regexprep(name, '^warpArray\.', '');
    elseif isa(values{end}, 'double') && ~issparse(values{end}) && isequal(size(values{end}), [0, 0])
        f = @deleted;
    else
        f = @assigned;
    end
end

function array = assigned(array, varargin)
    array(varargin{1:end - 1}) = varargin{end};
end

function array = deleted(array, varargin)
    array(varargin{1:end - 1}) = [];
end

function value = uploaded_if_sparse(value)
    if issparse(value)
        value = warpArray(value);
    end
end

function value = downloaded(array)
    if issparse(array)
        [rows, columns, values] = invoke('find', array);
        [rows, columns, values] = invoke('gather', rows, columns, values);
        if isfloat(values)
            values = double(values);
        end
        value = sparse(rows, columns, values, size(array, 1), size(array, 2));
    else
        value = invoke('gather', array);
    end
end

function varargout = page_by_page(f, varargin)
    numbers = cellfun(@page_numbers, varargin, 'UniformOutput', false);
    [numbers{:}] = invoke('expand', numbers{:});
    numbers = gathered(numbers);
    extents = size(numbers{1});
    pages = cell(nargout, prod(extents));
    for k = 1:prod(extents)
        operands = cellfun(@(a, n) warpArray(invoke('subsref', a, ':', ':', n(k))), varargin, numbers, 'UniformOutput', false);
        [pages{:, k}] = feval(f, operands{:});
    end
    for k = 1:nargout
        stack = warpArray(cat(3, pages{k, :}));
        varargout{k} = reshape(stack, [size(stack, 1), size(stack, 2), extents(3:end)]);
    end
end

function numbers = page_numbers(a)
    extents = size(a);
    extents(1:2) = 1;
    numbers = reshape(1:prod(extents), extents);
end
