function fuzz_cases(seed, first, last)
    % Runs these cases of a seed in the current folder, and adds a line for each to the file "log".
    % The line is written in steps, so that run.sh can tell who was running if the process ends.
    grammar = read_grammar(fullfile(fileparts(mfilename('fullpath')), 'grammar.txt'));
    kinds = {'FILE', 'FILE', 'FILE', 'FILE', 'TYPED', 'ANONYMOUS'};
    warning('off', 'all');
    warpmex.config('Fallback', 'error');
    warpmex.config('Threads', 1);
    log = fopen('log', 'a');
    for number = first:last
        rand('state', [seed, number]);
        kind = kinds{1 + mod(number, numel(kinds))};
        [text, mutations] = random_source(grammar, kind);
        if ~strcmp(kind, 'FILE')
            % A reprint loses the prefix of a literal, which the manual lists as a limit.
            text([false, text(1:end - 1) == '0' & ismember(text(2:end), 'xXbB')]) = '0';
        end
        write_file('source', text);
        note(log, sprintf('%d %s %d host', number, kind, mutations));
        [f, expected] = on_host(kind, text);
        note(log, ' device');
        [verdict, detail] = judged(f, expected, text);
        note(log, sprintf(' %s %s\n', verdict, strtok(detail, newline())));
        if strcmp(verdict, 'FINDING')
            write_file(sprintf('finding-%d.txt', number), text);
        end
        clear f;
        clear('-f', 'sample', 'helper', 'unused', 'end', 'x', 'y', 'a', 'b');
        [~] = unlink('sample.m');
    end
    fclose(log);
end

function x = inputs()
    x = [-2, 0, 1, 2, 3, 4.5];
end

function note(log, text)
    fputs(log, text);
    fflush(log);
end

function write_file(name, text)
    file = fopen(name, 'w');
    fwrite(file, text);
    fclose(file);
end

function f = defined(kind, text)
    switch kind
        case 'FILE'
            write_file('sample.m', text);
            rehash();
            f = str2func('sample');
        case 'TYPED'
            % Damage may name a function after one that this file needs.
            others = setdiff(ostrsplit(text, char(setdiff(0:255, ['0':'9', 'A':'Z', 'a':'z', '_'])), true), ...
                             {'sample', 'helper', 'unused'});
            forget = onCleanup(@() clear('-f', 'end', others{:}));
            evaluate(text);
            clear forget;
            f = str2func('sample');
        otherwise
            f = str2func(text);
    end
end

function evaluate(varargin)
    % Damage may leave statements outside the function, and here they find no variables to change.
    eval(varargin{1});
end

function [f, expected] = on_host(kind, text)
    % The result for each input, or else the host's message.
    f = [];
    try
        f = defined(kind, text);
        expected = arrayfun(f, inputs(), 'UniformOutput', false);
    catch problem
        expected = ['error: ', problem.message];
    end
end

function [verdict, detail] = judged(f, expected, text)
    detail = '';
    if isempty(f)
        verdict = 'both-refuse';
        return
    end
    is_result = iscell(expected) && all(cellfun(@(y) isscalar(y) && isnumeric(y) + islogical(y) + ischar(y), expected));
    try
        actual = gather(arrayfun(f, warpArray(inputs())));
    catch problem
        [verdict, detail] = judged_error(problem, is_result);
        return
    end
    verdict = 'FINDING';
    wants_numbers = ['invalid types found in range|argument must be numeric|q_string|cannot compute m(in|ax) .*string|', ...
                     'must be a numeric scalar|operator ''([&|]|[<>]=?|[=!]=)'' not implemented for .*complex'];
    if ischar(expected) && ~isempty(regexp(expected, wants_numbers, 'once'))
        % As in MATLAB, a logical value or a character counts as a number there, any number as a truth,
        % and an integer can be compared with a complex number.
        verdict = 'host-is-stricter';
    elseif ischar(expected)
        detail = ['a value, where the host has an ', expected];
    elseif ~is_result
        detail = 'a value, where the host has no single number';
    elseif agrees(double(actual), cellfun(@double, expected))
        verdict = 'both-accept';
    elseif is_documented(double(actual), cellfun(@double, expected), text)
        verdict = 'documented';
    else
        detail = sprintf('%s, where the host has %s', mat2str(actual), mat2str(cellfun(@double, expected)));
    end
end

function [verdict, detail] = judged_error(problem, host_has_result)
    detail = [problem.identifier, ' ', problem.message];
    if strcmp(problem.identifier, 'warpmex:internal')
        verdict = 'FINDING';
    elseif ~host_has_result
        verdict = 'both-refuse';
    elseif strcmp(problem.identifier, 'warpmex:compile')
        verdict = 'not-compiled';
    elseif strcmp(problem.identifier, 'warpmex:domain') && ~isempty(strfind(problem.message, 'complex'))
        % As everywhere on the device, real operands never give a complex result.
        verdict = 'not-real';
    elseif ~isempty(strfind(problem.message, 'NaN is neither true nor false'))
        % The host lets NaN pass beside an integer, though not beside a double.
        verdict = 'device-is-stricter';
    else
        verdict = 'FINDING';
    end
end

function answer = is_documented(actual, expected, text)
    % A division by zero shows a number that stayed complex, or which of 0 and -0 MIN or MAX chose.
    has_extreme = ~isempty([strfind(text, 'min'), strfind(text, 'max')]);
    has_cause = iscomplex(actual) || has_extreme;
    % A later MIN or MAX may keep only one of the two infinities.
    both_infinite = (isinf(actual) & isinf(expected)) | (has_extreme & inputs() == 0 & (isinf(actual) | isinf(expected)));
    % The host takes a negative base with a huge exponent for complex, and then loses an overflow.
    has_real_power = ~isempty([strfind(text, '^'), strfind(text, '**')]) & isinf(actual) & isnan(imag(expected));
    rest = ~((has_cause & both_infinite) | has_real_power);
    answer = agrees(actual(rest), expected(rest));
end

function answer = agrees(actual, expected)
    % Classes are left out, since a variable takes one class where paths meet. A wrong one shows in values.
    answer = all(actual == expected | (isnan(actual) & isnan(expected)) | abs(actual - expected) < 1e-11 * abs(expected));
end
