function answer = isaUnderlying(value, name)
    % ISAUNDERLYING  Whether a value's elements have a class, or are of a category such as 'float'.
    answer = isa(cast([], underlyingType(value)), name);
end
