function answer = close_to(actual, expected, tolerance)
    % CLOSE_TO  Whether every value is within a tolerance, relative to the largest expected one.
    [actual, expected] = gather(actual, expected);
    answer = all(abs(double(actual(:)) - double(expected(:))) <= tolerance * max(abs(double(expected(:)))));
end
