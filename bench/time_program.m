function [seconds, value, launches] = time_program(name, place, n, steps, runs)
    % TIME_PROGRAM  The least time of a step in some runs, the result, and the launches of a step.
    %   The clock starts at the program's last upload, which leaves out its set-up.
    seconds = Inf;
    for run = 1:runs
        before = warpmex.stats();
        value = feval(name, @(x) restarting(place(x), x), n, steps);
        seconds = min(seconds, toc() / steps);
    end
    after = warpmex.stats();
    launches = (after.Launches - before.Launches) / steps;
end

function array = restarting(array, uploaded)
    % Freeing the host's array is set-up too, so it is put off until the next upload.
    persistent kept
    kept = uploaded;
    tic();
end
