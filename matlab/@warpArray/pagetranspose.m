function b = pagetranspose(a)
    % PAGETRANSPOSE  Transposes each page, as a view.
    b = permute(a, [2, 1, 3:ndims(a)]);
end
