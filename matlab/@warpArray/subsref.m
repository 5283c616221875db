function result = subsref(array, index)
    used = 1;
    if index(1).type(1) == '('
        subscripts = subscripts_of(index(1).subs);
        [result, words] = warpmex('subsref', array(1).handle, subscripts{:});
        if words > 0
            result = warpArray('handle', result, words);
        elseif words
            result = declined__(warpArray(), words, 'subsref', array, index(1).subs{:});
        end
    elseif strcmp(index(1).type, '.') && isempty(array)
        used = 1 + (numel(index) > 1 && strcmp(index(2).type, '()'));
        result = construct(index(1).subs, [{}, index(2:used).subs]);
    else
        error('warpmex:index', 'a warpArray is indexed with parentheses.');
    end
    if numel(index) > used
        result = subsref(result, index(used + 1:end));
    end
end

function array = construct(name, values)
    if strcmp(name, 'colon')
        array = colon(warpArray(values{1}), values{2:end});
    elseif strcmp(name, 'sparse')
        array = invoke('compress', values{:});
    else
        array = invoke(['warpArray.', name], values{:});
    end
end
