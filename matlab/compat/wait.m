function wait(device)
    % WAIT  Takes a gpuDevice, and returns when every queued kernel has ended.
    %   Lazy arrays are not evaluated by this: time code with GPUTIMEIT, or WARPMEX.WAIT(A).
    if ~isstruct(device) || ~isfield(device, 'Backend')
        error('warpmex:argument', 'wait: the argument must come from gpuDevice.');
    end
    warpmex.wait();
end
