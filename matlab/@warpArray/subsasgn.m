function array = subsasgn(array, index, values)
    if numel(index) > 1 || ~strcmp(index.type, '()') || isempty(index.subs)
        error('warpmex:index', 'a warpArray is assigned to with one pair of parentheses.');
    end
    subscripts = subscripts_of(index.subs);
    array = invoke('subsasgn', array, subscripts{:}, values);
end
