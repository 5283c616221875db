function info = device(varargin)
    % WARPMEX.DEVICE  Describes or selects the back end.
    %   D = WARPMEX.DEVICE() has the device's Name, its Backend ('cuda' or 'cpu'), the Reason for
    %   that choice, its memory and its limits.
    %   D = WARPMEX.DEVICE(CHOICE) selects 'cpu', 'cuda', 'auto' or a GPU by its index from 1.
    %   Changing the device frees every warpArray. The variable WARPMEX_BACKEND makes the first choice.
    %
    %   Example:
    %     d = warpmex.device()
    %
    %   See also warpmex.config, warpmex.stats.
    info = invoke__(warpArray(), 'device', varargin{:});
end
