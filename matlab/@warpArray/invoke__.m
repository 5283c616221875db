function varargout = invoke__(~, name, varargin)
    % INVOKE__  Private: the warpmex package's way to the MEX file. It may change in any release.

    % This is INVOKE written out, since each call costs as much as a small kernel.
    operands = varargin;
    for k = 1:nargin - 2
        if strcmp(class(operands{k}), 'warpArray')
            operands{k} = operands{k}(1).handle;
        end
    end
    [on_device, varargout{1:nargout}] = warpmex(nargout, name, operands{:});
    for k = 1:nargout
        if on_device(k)
            varargout{k} = warpArray('handle', varargout{k});
        end
    end
end
