function c = mtimes(a, b)
    % MTIMES  Matrix product, A * B.
    if isscalar(a) || isscalar(b)
        c = times(a, b);
    else
        c = on_host('mtimes', a, b);
    end
end
