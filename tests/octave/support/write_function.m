function remove = write_function(name, text)
    % Puts a function file in a new folder on the path, for as long as the result is kept.
    folder = [tempname(), ' caf', char([195, 169])];
    mkdir(folder);
    path = fullfile(folder, [name, '.m']);
    file = fopen(path, 'w');
    fwrite(file, text);
    fclose(file);
    addpath(folder);
    remove = onCleanup(@() remove_folder(folder, path, name));
end

function remove_folder(folder, path, name)
    rmpath(folder);
    delete(path);
    rmdir(folder);
    clear('-f', name);
end
