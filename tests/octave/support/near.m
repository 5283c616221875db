function near(actual, expected, tolerance)
    % Checks class and size, and that no value is further than TOLERANCE from the expected one.
    actual = gather(actual);
    assert(class(actual), class(expected));
    assert(size(actual), size(expected));
    distance = abs(actual(:) - expected(:));
    if ~all(distance <= tolerance)
        error('off by up to %g, with %d NaN; the tolerance is %g', max(distance), nnz(isnan(distance)), tolerance);
    end
end
