function estimate = monte_carlo_pi(count)
    % MONTE_CARLO_PI  Estimates pi from random points, written as for MATLAB's gpuArray.
    %   Run warpmex.compat('on') first. The points are never stored: they are drawn inside the sum.
    x = rand(count, 1, 'single', 'gpuArray');
    y = rand(count, 1, 'single', 'gpuArray');
    estimate = gather(4 * nnz(x.^2 + y.^2 < 1) / count);
end
