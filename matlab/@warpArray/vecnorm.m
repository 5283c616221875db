function result = vecnorm(array, p, dimension)
    % VECNORM  Norm of each vector along a dimension.
    %   N = VECNORM(A, P, DIM), where P is 2 by default.
    if nargin < 2 || isempty(p)
        p = 2;
    end
    if nargin < 3
        dimension = first_long_dimension(array);
    end
    p = gather(p);
    if ~isfloat(array) || ~isnumeric(p) || ~isscalar(p) || ~isreal(p)
        error('warpmex:argument', 'vecnorm: it takes a double or single array, and a real P.');
    end
    if isempty(array) || p == 1
        result = sum(abs(array), dimension);
    elseif p == 0
        result = sum(cast(array ~= 0, underlyingType(array)), dimension);
    elseif p == Inf
        result = max(abs(array), [], dimension, 'includenan');
    elseif p == -Inf
        result = min(abs(array), [], dimension, 'includenan');
    else
        total = sum(abs(array).^p, dimension);
        result = total.^(1 / p);
        type = underlyingType(array);
        if ~all(reshape(total > realmin(type) / eps(type) & total < Inf, [], 1))
            % The powers have left the range, so each vector is scaled first.
            scale = min(max(vecnorm(array, sign(p) * Inf, dimension), realmin(type)), realmax(type));
            result = scale .* sum((abs(array) ./ scale).^p, dimension).^(1 / p);
        end
    end
end
