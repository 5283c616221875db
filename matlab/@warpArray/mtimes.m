function c = mtimes(a, b)
    % MTIMES  Matrix product, A * B. A row times a column is a host scalar.
    if (~isobject(a) && isscalar(a)) || (~isobject(b) && isscalar(b))
        c = times(a, b);
    elseif issparse(a) || issparse(b)
        c = on_host('mtimes', a, b);
    else
        c = invoke('mtimes', a, b);
    end
end
