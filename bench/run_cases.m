function run_cases()
    % RUN_CASES  Runs the groups that GROUPS names. Each case prints one line of JSON for run.py.
    rand('state', 1);
    randn('state', 1);
    for group = strsplit(getenv('GROUPS'))
        feval(['cases_', group{1}]);
        warpmex.release();
    end
end
