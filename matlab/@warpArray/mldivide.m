function c = mldivide(a, b)
    % MLDIVIDE  Left division, A \ B.
    if isscalar(a)
        c = ldivide(a, b);
    else
        c = on_host('mldivide', a, b);
    end
end
