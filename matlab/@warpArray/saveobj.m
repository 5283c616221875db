function saved = saveobj(array)
    % SAVEOBJ  Warns that SAVE cannot keep the values, and keeps the rest of the file sound.
    %   Save GATHER(A) instead.

    % In a MAT file Octave states an object's length before it calls this, and a different length
    % makes the rest of the file unreadable. So the values cannot go in, and the handle is padded by
    % what the guards and their field's name were given. Only eight guards come to whole words.
    guard_bytes = 159;
    if isempty(array(1).guard)
        guard_bytes = 56;
    end
    warning('warpmex:stale', 'save: a warpArray is saved without its values. Save gather(G) to keep them.');
    saved = struct('handle', {array.handle});
    saved(1).handle(end + 1:end + (64 + 8 * guard_bytes) / 8) = 0;
end
