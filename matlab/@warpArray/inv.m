function [x, varargout] = inv(a)
    % INV  Inverse of a square matrix. A singular one, or a second output, goes to the host.
    if nargout < 2
        [x, factors] = invoke('mldivide', a, eye(size(a, 1), 'like', a));
        if isempty(x) || is_regular(factors)
            return
        end
    end
    [x, varargout{1:nargout - 1}] = on_host('inv', a);
end
