function x = mrdivide(b, a)
    % MRDIVIDE  Right division, B / A.
    if isscalar(a)
        x = rdivide(b, a);
    else
        x = (a.' \ b.').';
    end
end
