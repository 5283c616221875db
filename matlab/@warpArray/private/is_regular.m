function answer = is_regular(factors)
    % IS_REGULAR  Whether no pivot of an LU factorisation is lost in the rounding of the largest.
    pivots = abs(gather(diag(factors)));
    answer = all(pivots > numel(pivots) * eps(max(pivots)));
end
