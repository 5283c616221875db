function cases_steermat()
    % CASES_STEERMAT  About 1 GiB of double steering matrices at each order.
    for order = [2, 3, 4, 6, 8, 16, 31, 32, 64, 128, 256]
        count = round(2^27 / (order + 1)^2);
        angles = warpArray(randn(count, 1));
        measure(sprintf('`steermat`, order %d', order), @() warpmex.steermat(angles, order), ...
                @(S) close_to(sumsq(S, [1, 2]), order + 1, 1e-12), 'Bytes', 8 * count * (order + 1)^2, ...
                'Limit', 'fill', 'Peer', {'steermat', order, count});
    end
end
