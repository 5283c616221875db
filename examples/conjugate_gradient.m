function [x, iteration] = conjugate_gradient(A, b, tolerance)
    % CONJUGATE_GRADIENT  Solves a positive definite system, written as for MATLAB's gpuArray.
    %   Run warpmex.compat('on') first.
    A = gpuArray(A);
    residual = gpuArray(b);
    x = zeros(size(residual), 'like', residual);
    direction = residual;
    energy = residual' * residual;
    for iteration = 1:numel(b)
        product = A * direction;
        step = energy / dot(direction, product);
        x = x + step * direction;
        residual = residual - step * product;
        [previous, energy] = deal(energy, residual' * residual);
        if sqrt(energy) <= tolerance * norm(b)
            break
        end
        direction = residual + energy / previous * direction;
    end
    x = gather(x);
end
