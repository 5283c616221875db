function output = in_new_octave(code, environment)
    % Runs code in another Octave, which must exit normally, and returns what it printed.
    if nargin < 2
        environment = '';
    end
    setenv('TEST_CODE', code);
    [status, output] = system([environment, ' timeout 120 "$OCTAVE" --quiet --norc --no-history ', ...
                               '--eval "$TEST_CODE" 2>&1']);
    if status ~= 0
        error('the other Octave exited with %d:\n%s', status, output);
    end
end
