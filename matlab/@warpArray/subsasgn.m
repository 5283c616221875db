function array = subsasgn(array, index, values)
    % SUBSASGN  Assignment, A(I, J, ...) = B.
    index(1).subs = gathered(index(1).subs);
    array = warpArray(on_host('subsasgn', array, index, values));
end
