function answer = isa(array, names)
    answer = strcmp(names, 'warpArray') | (strcmp(names, 'numeric') & isnumeric(array)) | ...
        (strcmp(names, 'float') & isfloat(array)) | (strcmp(names, 'integer') & isinteger(array));
    if any(strcmp(names, 'gpuArray')) && ~isempty(which('isgpuarray'))
        answer = answer | strcmp(names, 'gpuArray');
    end
end
