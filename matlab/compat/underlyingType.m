function name = underlyingType(value)
    % UNDERLYINGTYPE  The class of a value's elements, on the host as on the device.
    name = class(value);
end
