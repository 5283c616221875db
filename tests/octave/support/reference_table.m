function table = reference_table(name)
    % The rows of a file in tests/data.
    table = dlmread(fullfile(fileparts(mfilename('fullpath')), '..', '..', 'data', [name, '.csv']), ',', 1, 0);
end
