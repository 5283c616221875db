function u = heat_equation(side, steps)
    % HEAT_EQUATION  Heat spreading from a hot square, written as for MATLAB's gpuArray.
    %   Run warpmex.compat('on') first.
    u = zeros(side, 'gpuArray');
    middle = ceil(side / 4):floor(3 * side / 4);
    u(middle, middle) = 1;
    for step = 1:steps
        centre = u(2:end - 1, 2:end - 1);
        u(2:end - 1, 2:end - 1) = centre + 0.2 * (u(1:end - 2, 2:end - 1) + u(3:end, 2:end - 1) + ...
                                                  u(2:end - 1, 1:end - 2) + u(2:end - 1, 3:end) - 4 * centre);
    end
end
