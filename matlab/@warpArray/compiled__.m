function varargout = compiled__(~, command, f, varargin)
    % COMPILED__  Private: the work of WARPMEX.MAP, REDUCE and SCAN. It may change in any release.
    if nargin < 4
        error('warpmex:argument', '%s: give a function and at least one array.', command);
    elseif strcmp(command, 'map')
        count = nargout;
        if count == 0
            count = result_count(f);
        end
        [varargout{1:count}] = run_compiled(command, {f}, varargin);
        return
    elseif mod(nargin, 2) == 1
        error('warpmex:argument', '%s: options come as names and values. For a tuple, pass {A, B}.', command);
    end
    handles = {f};
    init = {-1};
    options = {};
    for k = 2:2:numel(varargin)
        if strcmpi(varargin{k}, 'Map')
            handles{2} = varargin{k + 1};
        elseif strcmpi(varargin{k}, 'Init')
            init = counted(varargin{k + 1});
        else
            options = [options, varargin(k:k + 1)];
        end
    end
    [varargout{1:max(nargout, 1)}] = run_compiled(command, handles, [counted(varargin{1}), init, options]);
end

function list = counted(values)
    % A value or a cell of them, after their number.
    if iscell(values)
        list = [{numel(values)}, reshape(values, 1, [])];
    else
        list = {1, values};
    end
end
