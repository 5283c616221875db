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
    end
    handles = {f};
    for k = 2:2:numel(varargin) - 1
        if strcmpi(varargin{k}, 'Map')
            [handles{2}, varargin{k + 1}] = deal(varargin{k + 1}, []);
        end
    end
    [varargout{1:max(nargout, 1)}] = run_compiled(command, handles, varargin);
end
