function part = pick(array, varargin)
    % PICK  ARRAY(...) as a warpArray. Inside the class's methods, parentheses would index the object.
    part = warpArray(subsref(array, struct('type', '()', 'subs', {varargin})));
end
