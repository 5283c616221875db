function evaluate__(array)
    % EVALUATE__  Private: WARPMEX.WAIT with the least overhead, for timing. It may change in any release.
    words = warpmex(0, 'wait', array(1).handle);
end
