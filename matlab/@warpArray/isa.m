function answer = isa(array, names)
    % ISA  Test for a class or a category.
    %   The class is 'warpArray'. The categories 'numeric', 'float' and 'integer' go by the elements.
    %   Under WARPMEX.COMPAT it is also a 'gpuArray'.
    %
    %   See also underlyingType.
    answer = strcmp(names, 'warpArray') | (strcmp(names, 'numeric') & isnumeric(array)) | ...
        (strcmp(names, 'float') & isfloat(array)) | (strcmp(names, 'integer') & isinteger(array));
    if any(strcmp(names, 'gpuArray')) && ~isempty(which('isgpuarray'))
        answer = answer | strcmp(names, 'gpuArray');
    end
end
