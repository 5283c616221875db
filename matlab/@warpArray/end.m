function last = end(array, position, count)
    % END  The last index of one subscript.
    [~, last] = warpmex(1, 'end', array(1).handle, position, count);
end
