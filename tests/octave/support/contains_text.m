function contains_text(text, varargin)
    % Checks that the text holds each further argument.
    for k = 1:numel(varargin)
        if isempty(strfind(text, varargin{k}))
            error('"%s" is not in:\n%s', varargin{k}, text);
        end
    end
end
