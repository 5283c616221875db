function expected = stays_complex(expected, actual)
    % The one exception to SAME: the host drops an imaginary part of zeros, and the device keeps it.
    % The host's signs of those zeros are lost, so they are taken from the device's result.
    if isreal(expected)
        zero = imag(gather(actual));
        zero(zero ~= 0 | isnan(zero)) = 0;
        expected = complex(expected, reshape(resize(zero(:), numel(expected), 1), size(expected)));
    end
end
