function cases_programs()
    % CASES_PROGRAMS  The whole programs, at the sizes of their table. RUN.PY checks the results against the peers'.
    table = textscan(fileread(fullfile(fileparts(which('heat')), 'sizes.csv')), '%s %f %f', 'Delimiter', ',');
    for k = 1:numel(table{1})
        [name, n, steps] = deal(table{1}{k}, table{2}(k), table{3}(k));
        [seconds, value, launches] = time_program(name, @warpArray, n, steps, 3);
        print_row(struct('name', name, 'n', n, 'seconds', seconds, 'value', value, 'launches', launches, ...
                         'peer', {{'program', name, n, steps}}));
    end
end
