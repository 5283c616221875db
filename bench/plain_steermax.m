function [theta, mx] = plain_steermax(Q, channel)
    % PLAIN_STEERMAX  The search of warpmex.steermax in vectorised Octave, to the same accuracy.
    order = size(Q, 3) - 1;
    spacing = pi / (4 * order);
    angles = (1 - 2 * order:2 * order) * spacing;
    S = warpmex.steermat(angles, order);
    to_samples = squeeze(S(channel, :, :));
    multiples = mod(order, 2):2:order;
    to_harmonics = to_samples / [cos(multiples' * angles); sin(multiples(multiples > 0)' * angles)];
    q = reshape(Q, [], order + 1);
    samples = abs(q * to_samples);
    [pixel, sample] = find(samples >= cos(pi / 8) * max(samples, [], 2));

    harmonics = q(pixel, :) * to_harmonics;
    re = harmonics(:, 1:numel(multiples));
    im = [zeros(numel(pixel), any(multiples == 0)), harmonics(:, numel(multiples) + 1:end)];
    at = angles(sample)';
    [low, high] = deal(at - spacing / 2, at + spacing / 2);
    for step = 1:6
        [c, s] = deal(cos(at * multiples), sin(at * multiples));
        terms = re .* c + im .* s;
        value = sum(terms, 2);
        slope = sign(value) .* ((im .* c - re .* s) * multiples');
        curve = sign(value) .* (terms * multiples'.^2);
        low(slope > 0) = at(slope > 0);
        high(slope <= 0) = at(slope <= 0);
        at = merge(curve > 0, min(max(at + slope ./ curve, low), high), (low + high) / 2);
    end
    [~, rising] = sort(abs(value));
    [theta, mx] = deal(zeros(rows(Q), columns(Q)));
    theta(pixel(rising)) = at(rising);
    mx(pixel(rising)) = abs(value(rising));
end
