function varargout = invoke(name, varargin)
    % INVOKE  Calls a function of the library, turning arrays into handles and back.
    operands = handles_of(varargin);
    [words, varargout{1:nargout}] = warpmex(nargout, name, operands{:});
    for k = 1:nargout
        if words(k) > 1
            varargout{k} = warpArray('handle', varargout{k}, words(k));
        elseif words(k) > 0
            varargout{k} = complex(varargout{k});
        elseif words(k) < 0
            [varargout{:}] = declined__(warpArray(), words(k), name, varargin{:});
            return
        end
    end
end
