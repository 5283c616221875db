function c = kron(a, b, varargin)
    % KRON  Kronecker product. It is lazy, and fuses.
    if ~ismatrix(a) || ~ismatrix(b)
        error('warpmex:size', 'kron: both arrays must have two dimensions.');
    end
    if isinteger(a) || isinteger(b)
        [a, b] = deal(double(a), double(b));
    end
    [m, n] = size(a);
    [p, q] = size(b);
    c = reshape(reshape(a, 1, m, 1, n) .* reshape(b, p, 1, q), m * p, n * q);
    if nargin > 2
        c = kron(c, varargin{:});
    end
end
