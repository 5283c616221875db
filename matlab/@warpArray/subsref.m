function result = subsref(array, index)
    % SUBSREF  Indexing, A(I, J, ...).
    if ~strcmp(index(1).type, '()')
        error('warpmex:index', 'a warpArray is indexed with parentheses.');
    elseif isequal(index(1).subs, {':'})
        result = reshape(array, [], 1);
    else
        index(1).subs = gathered(index(1).subs);
        result = on_host('subsref', array, index(1));
    end
    if numel(index) > 1
        result = subsref(result, index(2:end));
    end
end
