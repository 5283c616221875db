function array = warpArray(values, handle)
    % WARPARRAY  An array on the GPU, or on the CPU back end where there is none.
    %   G = WARPARRAY(X) copies a numeric or logical array to the device. Operators and most
    %   functions then work on G as on X, and GATHER(G) brings the values back.
    %
    %   Example:
    %     G = warpArray(single(rand(1000)));
    %     s = sum(abs(G).^4, 'all')
    %
    %   See also gather, warpmex.device.
    persistent empty
    if nargin == 2 && strcmp(values, 'handle')
        guard = onCleanup(@() warpmex(handle));
    elseif nargin == 1
        array = invoke('warpArray', values);
        return
    elseif nargin == 0
        % Every function of the package makes one of these to reach the methods, so it is kept.
        if ~isobject(empty)
            % The mark of src/gateway/handles.rs, then the handle of the empty array.
            empty = class(struct('handle', [0x776172706D657800, 0, 0], 'guard', cell(1, 8)), 'warpArray');
        end
        array = empty;
        return
    else
        error('warpmex:argument', 'warpArray: it takes one argument, the array.');
    end
    % Built from a 1x1 struct, "if A | B" would skip the OR method. SAVEOBJ says why it is 1x8.
    array = class(struct('handle', handle, 'guard', {guard, guard, guard, guard, guard, guard, guard, guard}), ...
                  'warpArray');
end
