function answer = isUnderlyingType(value, name)
    % ISUNDERLYINGTYPE  Whether a value's elements have a class.
    answer = strcmp(underlyingType(value), name);
end
