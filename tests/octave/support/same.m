function same(actual, expected, ulps, label)
    % Checks class, size, complexness, values and the signs of zeros. Floating values may differ by
    % ULPS of the expected magnitude. Where the host drops an imaginary part, see STAYS_COMPLEX.
    if nargin < 3
        ulps = 0;
    end
    if nargin < 4
        label = 'result';
    end
    actual = gather(actual);
    if ~strcmp(described(actual), described(expected))
        error('%s: got %s, expected %s', label, described(actual), described(expected));
    end
    matches = actual == expected | (isnan(actual) & isnan(expected));
    if isfloat(expected)
        matches = matches | abs(actual - expected) <= ulps * eps(abs(expected));
        matches = matches & ~opposite_zeros(real(actual), real(expected)) & ~opposite_zeros(imag(actual), imag(expected));
    end
    wrong = find(~matches, 1);
    if ~isempty(wrong)
        error('%s: element %d is %s, expected %s (%d differ)', label, wrong, shown(actual, wrong), ...
              shown(expected, wrong), nnz(~matches));
    end
end

function text = described(x)
    text = [mat2str(size(x)), repmat(' complex', 1, iscomplex(x)), ' ', class(x)];
end

function answer = opposite_zeros(a, b)
    answer = a == 0 & b == 0 & 1 ./ a ~= 1 ./ b;
end

function text = shown(x, k)
    [re, im] = deal(real(x), imag(x));
    text = sprintf('%.17g', re(k));
    if isinteger(x)
        text = sprintf('%d', x(k));
    elseif iscomplex(x)
        text = sprintf('complex(%s, %.17g)', text, im(k));
    end
end
