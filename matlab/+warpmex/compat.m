function was_on = compat(state)
    % WARPMEX.COMPAT  Offers MATLAB's names, so that programs written for gpuArray run.
    %   WARPMEX.COMPAT('on') adds gpuArray, gpuDevice, zeros(N, 'gpuArray') and the rest, and
    %   WARPMEX.COMPAT('off') takes them away. WAS_ON = WARPMEX.COMPAT(...) tells how it was.
    %   WARPMEX.COMPAT('full') also changes Octave: CLASS(G) is 'gpuArray' to your code, FIELDS
    %   and VERLESSTHAN('matlab', ...) answer, and MEX builds CUDA files.
    %
    %   Example:
    %     warpmex.compat('on');
    %     total = sum(gpuArray(1:4))
    %     warpmex.compat('off');
    %
    %   See also warpArray.
    folder = fullfile(fileparts(fileparts(mfilename('fullpath'))), 'compat');
    on = any(strcmp(strsplit(path(), pathsep()), folder));
    if nargout > 0 || nargin == 0
        was_on = on;
    end
    if nargin == 0
        return
    elseif ~any(strcmp(state, {'on', 'off', 'full'}))
        error('warpmex:argument', 'compat: the state is ''on'', ''off'' or ''full''.');
    elseif ~strcmp(state, 'off') && ~on && ~isempty(which('gpuArray'))
        error('warpmex:unsupported', 'compat: there is a gpuArray already, in %s. Use warpArray beside it.', ...
              which('gpuArray'));
    end
    put_on_path(folder, ~strcmp(state, 'off'));
    put_on_path(fullfile(folder, 'full'), strcmp(state, 'full'));
end

function put_on_path(folder, is_wanted)
    is_there = any(strcmp(strsplit(path(), pathsep()), folder));
    if is_wanted && ~is_there && isfolder(folder)
        addpath(folder);
    elseif is_there && ~is_wanted
        rmpath(folder);
    end
end
