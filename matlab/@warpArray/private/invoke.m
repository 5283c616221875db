function varargout = invoke(name, varargin)
    % INVOKE  Runs a command of the MEX file, turning arrays into handles and back.
    operands = handles_of(varargin);
    [on_device, varargout{1:nargout}] = warpmex(nargout, name, operands{:});
    for k = 1:nargout
        if on_device(k)
            varargout{k} = warpArray('handle', varargout{k});
        end
    end
end
