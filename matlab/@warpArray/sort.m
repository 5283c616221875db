function [sorted, order] = sort(array, varargin)
    % SORT  Stable sort.
    %   [S, I] = SORT(A, DIM, DIRECTION), where both options may be left out. NaN counts as the
    %   greatest. Complex arrays go to the host.
    if isreal(array)
        [sorted, order] = invoke('sort', array, varargin{:});
    else
        [sorted, order] = on_host('sort', array, varargin{:});
    end
end
