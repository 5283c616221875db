function [is_on, reason] = start_native()
    % START_NATIVE  Loads the native value if one fits this Octave, and else says why not.
    persistent last_reason
    if ~ischar(last_reason)
        try
            last_reason = start();
        catch problem
            last_reason = ['it failed to load: ', strtok(problem.message, char(10))];
        end
    end
    reason = last_reason;
    is_on = isempty(reason);
end

function reason = start()
    reason = '';
    own = fileparts(mfilename('fullpath'));
    if ~mislocked('warp_native__')
        if strcmp(getenv('WARPMEX_NATIVE'), '0')
            reason = 'WARPMEX_NATIVE is 0';
            return
        end
        [file, reason] = choose(own);
        if ~isempty(reason)
            return
        end
        autoload('warp_native__', file);
    end
    if ~warp_native__('install', [own, '/warpmex.mex'])
        reason = 'it serves another copy of warpmex';
    end
end

function [file, reason] = choose(own)
    [file, reason] = deal(native_file('shipped'), '');
    if isfile(file) && any(strcmp(regexp(fileread([fileparts(file), '/tested.txt']), '\n', 'split'), native_host()))
        return
    elseif isfile(native_file('compiled'))
        file = native_file('compiled');
    end
    if ~isfile(file)
        reason = sprintf('none is built for Octave %s', OCTAVE_VERSION());
    elseif ~strcmp(getenv('WARPMEX_NATIVE'), 'trial') && ~passes_trial(fileparts(fileparts(own)))
        reason = 'it failed its trial on this build of Octave';
    end
end

function answer = passes_trial(root)
    % A file that does not fit may crash Octave, so another one tries it, once.
    mark = native_file('passed');
    answer = isfile(mark);
    if answer
        return
    end
    program = sprintf(['setenv(''WARPMEX_NATIVE'', ''trial''); setenv(''WARPMEX_BACKEND'', ''cpu''); dup2(stdout, stderr); ', ...
                       'addpath(''%s''); native__(warpArray(), ''trial''); exit(42)'], strrep(root, '''', ''''''));
    octave = fullfile(OCTAVE_EXEC_HOME(), 'bin', 'octave-cli');
    status = run_program(octave, {'--quiet', '--norc', '--no-history', '--eval', program});
    answer = WIFEXITED(status) && WEXITSTATUS(status) == 42;
    if answer && mkdir(fileparts(mark))
        file = fopen(mark, 'w');
        if file >= 0
            fclose(file);
        end
    end
end
