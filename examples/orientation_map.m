function colours = orientation_map(grey)
    % ORIENTATION_MAP  A picture of a picture's orientations: hue for the angle, brightness for strength.
    %   Everything between the upload and the last line runs on the device.
    order = 8;
    frequencies = @(count) warpArray(2 * pi * (mod((0:count - 1) + floor(count / 2), count) - floor(count / 2)) / count);
    radius = reshape(frequencies(rows(grey)), [], 1).^2 + frequencies(columns(grey)).^2;
    % The Riesz transform treats all scales alike, so a band-pass filter picks the fine detail.
    detail = real(ifft2(fft2(warpArray(grey)) .* radius .* exp(-radius)));

    [theta, strength] = warpmex.steermax(warpmex.riesz(detail, order), 1);

    brightness = min(strength / (4 * mean(strength, 'all') + realmin()), 1);
    colours = gather(uint8(255 * brightness .* (1 + cos(2 * theta - reshape(0:2, 1, 1, 3) * 2 * pi / 3)) / 2));
end
