function failed = run_test_file(file)
    % Runs the local functions of a test file, each with the same seed, and returns whether any failed.
    [folder, name] = fileparts(make_absolute_filename(file));
    addpath(folder);
    device = warpmex.device();
    assert(device.Backend, getenv('WARPMEX_BACKEND'));
    tests = feval(name);
    tests = tests(cellfun(@(test) strncmp(func2str(test), 'test_', 5), tests));
    failures = 0;
    start = tic();
    for k = 1:numel(tests)
        rand('state', 1);
        randn('state', 1);
        warpmex.config('Fallback', 'error');
        try
            tests{k}();
        catch problem
            failures = failures + 1;
            lines = [problem.stack(strncmp({problem.stack.name}, 'test_', 5)).line];
            fprintf('FAILED %s:%s (line %s)\n%s\n', name, func2str(tests{k}), num2str(lines), problem.message);
        end
    end
    fprintf('%s: %d tests, %d failed, %.1f s\n', name, numel(tests), failures, toc(start));
    failed = failures > 0 || isempty(tests);
end
