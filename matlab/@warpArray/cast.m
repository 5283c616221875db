function result = cast(array, type, prototype)
    % CAST  Conversion to another class.
    %   B = CAST(A, CLASS) stays on the device. B = CAST(A, 'like', P) has the class, complexity
    %   and place of P.
    if nargin == 2
        result = invoke('cast', array, type);
    elseif nargin == 3 && strcmp(type, 'like')
        if strcmp(class(prototype), 'warpArray')
            result = invoke('cast', array, underlyingType(prototype));
        else
            result = cast(gather(array), class(prototype));
        end
        if ~isreal(prototype)
            result = complex(result);
        end
    else
        error('warpmex:argument', 'cast: write cast(A, CLASS) or cast(A, ''like'', P).');
    end
end
