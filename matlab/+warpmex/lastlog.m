function text = lastlog()
    % WARPMEX.LASTLOG  The last text that was too long for a message, such as the compiler's log.
    %
    %   Example:
    %     text = warpmex.lastlog();
    %
    %   See also warpmex.explain.
    text = invoke__(warpArray(), 'lastlog');
end
