function part = part_of(array, varargin)
    % PART_OF  ARRAY(...) as a warpArray. Inside the class's methods, parentheses would index the object.
    part = warpArray(subsref(array, struct('type', '()', 'subs', {varargin})));
end
