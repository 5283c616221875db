function subscripts = subscripts_of(subscripts)
    % SUBSCRIPTS_OF  Makes subscripts ready for the MEX file. The caller must keep them alive.
    %   A warpArray becomes its handle. A very long range becomes a mark and its terms, which
    %   spares expanding it.
    is_long = cellfun('prodofsize', subscripts) > 16384;
    if any(is_long | cellfun('isclass', subscripts, 'warpArray'))
        subscripts = handles_of(subscripts);
        for k = find(is_long(:)')
            values = subscripts{k};
            if is_range(values)
                empty = warpArray();
                terms = [values(1), values(2) - values(1), numel(values)];
                subscripts{k} = [empty(1).handle(1) + 1, typecast(terms, 'uint64')];
            end
        end
    end
end
