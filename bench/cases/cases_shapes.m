function cases_shapes()
    % CASES_SHAPES  Sums along each dimension, on the shapes where other libraries collapse.
    for shape = [16384, 16, 2^24, 256, 3, 4097; 16384, 2^24, 16, 2^20, 5 * 2^24, 2^16]
        [G, column] = random_array(prod(shape), 'single');
        G = warpmex.wait(reshape(abs(G), shape'));
        total = sum(abs(double(column))) * numel(G) / numel(column);
        for dimension = 1:2
            measure(sprintf('`sum(x,%d)`, %d x %d', dimension, shape), @() sum(G, dimension), ...
                    @(s) close_to(sum(s), total, 1e-5), 'Bytes', sizeof(G) * (1 + 1 / shape(dimension)), ...
                    'Peer', {'sum_along', shape(1), shape(2), dimension});
        end
    end
end
