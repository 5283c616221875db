function array = subsasgn(array, index, values)
    if numel(index) > 1 || ~strcmp(index.type, '()') || isempty(index.subs)
        error('warpmex:index', 'a warpArray is assigned to with one pair of parentheses.');
    end
    subscripts = subscripts_of(index.subs);
    operands = handles_of({array, values});
    [result, words] = warpmex('subsasgn', operands{1}, subscripts{:}, operands{2});
    if words > 0
        array = warpArray('handle', result, words);
    else
        array = declined__(warpArray(), words, 'subsasgn', array, index.subs{:}, values);
    end
end
