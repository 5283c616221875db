function c = mrdivide(a, b)
    % MRDIVIDE  Right division, A / B.
    if isscalar(b)
        c = rdivide(a, b);
    else
        c = on_host('mrdivide', a, b);
    end
end
