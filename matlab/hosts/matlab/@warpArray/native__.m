function finding = native__(~, action)
    % NATIVE__  Private: MATLAB has no native value to describe. It may change in any release.
    if strcmp(action, 'compile')
        error('warpmex:unsupported', 'doctor: only Octave has a native value to compile.');
    end
    finding = [];
end
