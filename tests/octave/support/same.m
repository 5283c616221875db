function same(actual, expected, ulps, label)
    % Checks class, size and values. Floating values may differ by ULPS of the expected magnitude.
    if nargin < 3
        ulps = 0;
    end
    if nargin < 4
        label = 'result';
    end
    actual = gather(actual);
    if ~strcmp(class(actual), class(expected)) || ~isequal(size(actual), size(expected))
        error('%s: got %s %s, expected %s %s', label, mat2str(size(actual)), class(actual), ...
              mat2str(size(expected)), class(expected));
    end
    matches = actual == expected | (isnan(actual) & isnan(expected));
    if ulps > 0 && isfloat(expected)
        matches = matches | abs(actual - expected) <= ulps * eps(abs(expected));
    end
    wrong = find(~matches, 1);
    if ~isempty(wrong)
        error('%s: element %d is %s, expected %s (%d differ)', label, wrong, num2str(actual(wrong), 20), ...
              num2str(expected(wrong), 20), nnz(~matches));
    end
end
