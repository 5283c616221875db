function answer = is_library_file(files)
    % IS_LIBRARY_FILE  Whether each path is one of the host's own function files, or one of warpmex's.
    persistent host_folder own_folder
    if isempty(host_folder)
        host_folder = [fileparts(fileparts(which('deal'))), filesep()];
        own_folder = fileparts(fileparts(fileparts(mfilename('fullpath'))));
    end
    answer = strncmp(files, host_folder, numel(host_folder));
    for part = {'@warpArray', '+warpmex', 'gather.m'}
        prefix = [own_folder, filesep(), part{1}];
        answer = answer | strncmp(files, prefix, numel(prefix));
    end
end
