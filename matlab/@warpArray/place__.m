function [file, line] = place__(~)
    % PLACE__  Private: where the user's program is, for the profile. It may change in any release.
    frames = dbstack('-completenames');
    files = {frames.file};
    root = fileparts(fileparts(mfilename('fullpath')));
    compat = [root, filesep(), 'compat', filesep()];
    first = find(~is_library_file(files) & ~strncmp(files, compat, numel(compat)) & ~cellfun('isempty', files), 1);
    if any(strcmp(files, fullfile(root, '+warpmex', 'profile.m')))
        [file, line] = deal(0);
    elseif isempty(first)
        [file, line] = deal('', 0);
    else
        [file, line] = deal(files{first}, frames(first).line);
    end
end
