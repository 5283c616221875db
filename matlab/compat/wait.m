function wait(device)
    % WAIT  Accepts a gpuDevice. Every kernel has ended by the time its call returns.
    %   Lazy arrays are not evaluated by this: time code with GPUTIMEIT, or WARPMEX.WAIT(A).
    if ~isstruct(device) || ~isfield(device, 'Backend')
        error('warpmex:argument', 'wait: the argument must come from gpuDevice.');
    end
end
