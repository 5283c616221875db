function cases_tiny()
    % CASES_TINY  The whole programs on arrays of 16 x 16, or on 256 points, where all the time is overhead.
    sizes = {'heat', 16; 'fdtd', 16; 'lattice_boltzmann', 16; 'poisson_cg', 16; 'kmeans_lloyd', 256; ...
             'network', 16; 'deconvolve', 16; 'mandelbrot', 16; 'nbody', 16; 'paths', 256};
    steps = 100;
    % Octave 7's own RANDN takes no 'like'.
    eval(strrep(strrep(fileread(which('paths')), ', ''like'', S', ''), '= paths(', '= host_paths('));
    for k = 1:size(sizes, 1)
        [name, n] = sizes{k, :};
        [host, expected] = time_program(strrep(name, 'paths', 'host_paths'), @(x) x, n, steps, 7);
        [seconds, value] = time_program(name, @warpArray, n, steps, 7);
        % The paths are random.
        assert(value, expected, -merge(strcmp(name, 'paths'), 0.5, 1e-2));
        print_row(struct('name', sprintf('%s, %d', name, n), 'seconds', seconds, 'host', host, 'peer', {{''}}));
    end
end
