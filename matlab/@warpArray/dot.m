function result = dot(a, b, varargin)
    % DOT  Scalar product, SUM(CONJ(A) .* B), in one kernel.
    %   R = DOT(A, B, DIM) works along a dimension.
    if nargin == 2 && isvector(a) && isvector(b)
        [a, b] = deal(reshape(a, [], 1), reshape(b, [], 1));
    end
    if ~size_equal(a, b)
        error('warpmex:size', 'dot: sizes %s and %s do not match.', mat2str(size(a)), mat2str(size(b)));
    end
    if ~isreal(a)
        a = conj(a);
    end
    result = sum(warpArray(a) .* b, varargin{:}, 'native');
end
