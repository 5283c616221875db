function varargout = run_compiled(command, handles, operands)
    % RUN_COMPILED  Runs a command that compiles users' functions, answering its questions on the way.
    description = describe_handle(handles{1}, 0, 'function');
    if numel(handles) > 1
        description = [description, describe_handle(handles{2}, 0, 'function')];
    end
    callers_sent = false;
    while true
        % This is INVOKE written out, since each call costs as much as a small kernel.
        values = [description, operands];
        on_device = cellfun('isclass', values, 'warpArray');
        if any(on_device)
            for k = find(on_device)
                values{k} = values{k}(1).handle;
            end
        end
        try
            [words, request, varargout{1:nargout}] = warpmex(nargout + 1, 'described', command, numel(description), values{:});
        catch problem
            replay_calls(invoke('console'), problem);
        end
        for k = 1:nargout
            if words(k + 1)
                varargout{k} = warpArray('handle', varargout{k}, words(k + 1));
            end
        end
        if ~iscell(request)
            return
        end
        switch request{1}
            case 'print'
                replay_calls(request{2}, []);
                return
            case 'check'
                check_on_host(handles{request{3}}, request{2});
                invoke('trust', request{4});
            otherwise
                for name = request{2}
                    description = [description, {'name'}, name, definition_of(str2func(name{1}))];
                end
                if ~callers_sent
                    description = [description, caller_files()];
                    callers_sent = true;
                end
        end
    end
end

function description = caller_files()
    % The users' files on the call stack, nearest first.
    frames = dbstack('-completenames');
    files = {frames.file};
    files = files(~(cellfun('isempty', files) | is_library_file(files)));
    description = reshape([cell(size(files)); files], 1, []);
    description(1:2:end) = {'caller'};
end

function replay_calls(calls, problem)
    % Repeats on the host what the function printed, then raises its error or the library's.
    for k = 1:numel(calls)
        if strcmp(calls{k}{1}, 'error')
            problem = users_error(calls{k}(2:end), problem);
        else
            feval(calls{k}{:});
        end
    end
    if ~isempty(problem)
        rethrow(problem);
    end
end

function problem = users_error(parts, library_error)
    % The user's own message and identifier, then the library's last line, which names the element.
    problem = struct('message', 'unspecified error', 'identifier', library_error.identifier);
    try
        error(parts{:});
    catch raised
        problem.message = raised.message;
        if ~isempty(raised.identifier)
            problem.identifier = raised.identifier;
        end
    end
    problem.message = sprintf('%s\n%s', problem.message, regexprep(library_error.message, '^.*\n', ''));
end
