function c = bsxfun(f, a, b)
    % BSXFUN  Applies an elementwise function with implicit expansion.
    spread = @(x, other) repmat(warpArray(x), 1 + (size(x, 1:max(ndims(a), ndims(b))) == 1) .* ...
                                (size(other, 1:max(ndims(a), ndims(b))) - 1));
    c = feval(f, spread(a, b), spread(b, a));
end
