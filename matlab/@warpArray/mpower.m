function c = mpower(a, b)
    % MPOWER  Matrix power, A ^ B.
    if isscalar(a) && isscalar(b)
        c = power(a, b);
    else
        c = on_host('mpower', a, b);
    end
end
