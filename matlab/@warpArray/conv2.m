function c = conv2(a, b, varargin)
    % CONV2  2-D convolution.
    %   C = CONV2(A, B, SHAPE), or CONV2(U, V, A, SHAPE) for the kernel U(:) * V(:).'. SHAPE is 'full',
    %   'same' or 'valid'.
    if nargin > 2 && ~ischar(varargin{1})
        c = conv2(conv2(warpArray(varargin{1}), reshape(a, [], 1), varargin{2:end}), reshape(b, 1, []), varargin{2:end});
        return
    end
    shapes = [varargin, {'full'}];
    [signal, kernel] = deal(size(a, 1:2), size(b, 1:2));
    present = signal > 0 & kernel > 0;
    switch lower(shapes{1})
        case 'full'
            [skipped, kept] = deal([0, 0], (signal + kernel - 1) .* present);
        case 'same'
            [skipped, kept] = deal(floor(kernel / 2), signal);
        case 'valid'
            [skipped, kept] = deal(max(kernel - 1, 0), max(signal - kernel + 1, 0) .* present);
        otherwise
            error('warpmex:argument', 'conv2: the shape is ''full'', ''same'' or ''valid''.');
    end
    c = invoke('conv2', a, b, skipped(1), skipped(2), kept);
end
