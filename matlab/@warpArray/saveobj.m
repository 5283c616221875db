function saved = saveobj(array)
% SAVEOBJ  Warns that SAVE cannot keep the values, and keeps the rest of the file sound.
%   Save GATHER(A) instead.

    % In a MAT file Octave states an object's length before it calls this, counting 7 bytes for
    % each onCleanup, and a different length makes the whole file unreadable. So the values cannot
    % go in, and the handle is padded by what the eight guards and their field's name were given.
    warning('warpmex:stale', 'save: a warpArray is saved without its values. Save gather(G) to keep them.');
    saved = struct('handle', {array.handle});
    saved(1).handle(end + 1:end + (64 + 8 * 7) / 8) = 0;
end
