function answer = isa(array, names)
    answer = strcmp(names, 'warpArray') | (strcmp(names, 'numeric') & isnumeric(array)) | ...
        (strcmp(names, 'float') & isfloat(array)) | (strcmp(names, 'integer') & isinteger(array));
    if any(strcmp(names, 'gpuArray')) && exist('isgpuarray', 'file')
        answer = answer | strcmp(names, 'gpuArray');
    end
    is_of_elements = strcmp(names, underlyingType(array));
    if any(is_of_elements(:)) && is_asked_by_host_code(array)
        answer = answer | is_of_elements;
    end
end

function answer = is_asked_by_host_code(array)
    persistent files answers
    frames = dbstack(2, '-completenames');
    answer = false;
    if ~isempty(frames)
        if ~any(strcmp(files, frames(1).file))
            [files{end + 1}, answers(end + 1)] = deal(frames(1).file, is_host_code__(array, frames(1).file));
        end
        answer = answers(strcmp(files, frames(1).file));
    end
end
