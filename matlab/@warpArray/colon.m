function values = colon(varargin)
    % COLON  A range on the device, A:B or A:STEP:B.
    bounds = gathered(varargin);
    range = colon(bounds{:});
    [first, step, last] = deal(0, 1, 0);
    if ~isempty(range)
        [first, last] = deal(range(1), range(end));
    end
    if nargin == 3
        step = bounds{2};
    end
    values = invoke('sequence', first, step, last, numel(range), class(range));
end
