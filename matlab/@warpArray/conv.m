function c = conv(a, b, shape)
    % CONV  Convolution of two vectors.
    %   C = CONV(A, B, SHAPE), where SHAPE is 'full', 'same' or 'valid'.
    if nargin < 3
        shape = 'full';
    end
    if ~isvector(a) || ~isvector(b)
        error('warpmex:size', 'conv: both arrays must be vectors. For matrices use conv2.');
    end
    c = conv2(reshape(a, [], 1), reshape(b, [], 1), shape);
    % Like the host's, a full result lies as the longer vector does.
    if numel(b) >= numel(a) && strcmpi(shape, 'full')
        a = b;
    end
    if isrow(a)
        c = c.';
    end
end
