function lines = profile(varargin)
    found = invoke__(warpArray(), 'profile', varargin{:});
    if nargout > 0 || nargin == 0
        lines = listed(found, {'File', 'Line', 'Launches', 'DeviceTime', 'HostTime', 'Compilations', ...
                               'UploadedBytes', 'DownloadedBytes', 'CopiedBytes', 'Fallbacks'});
        for k = 1:numel(lines)
            lines(k).Fallbacks = listed(lines(k).Fallbacks, {'Name', 'Reason'});
        end
    end
end

function records = listed(found, names)
    records = [found{:}];
    if isempty(found)
        records = cell2struct(cell(numel(names), 0), names, 1)';
    end
end
