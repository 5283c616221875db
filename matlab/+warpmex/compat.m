function was_on = compat(state)
    % WARPMEX.COMPAT  Offers MATLAB's names, so that programs written for gpuArray run.
    %   WARPMEX.COMPAT('on') adds gpuArray, gpuDevice, zeros(N, 'gpuArray') and the rest, and
    %   WARPMEX.COMPAT('off') takes them away. WAS_ON = WARPMEX.COMPAT(...) tells how it was.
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
    elseif ~any(strcmp(state, {'on', 'off'}))
        error('warpmex:argument', 'compat: the state is ''on'' or ''off''.');
    elseif strcmp(state, 'off') && on
        rmpath(folder);
    elseif strcmp(state, 'on') && ~on
        if ~isempty(which('gpuArray'))
            error('warpmex:unsupported', 'compat: there is a gpuArray already, in %s. Use warpArray beside it.', ...
                  which('gpuArray'));
        end
        addpath(folder);
    end
end
