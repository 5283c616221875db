function like_host(statements, values, ulps)
    % Runs each statement, which sets y from x, on each value on the host and on the device. The
    % results must agree, and where the host raises an error so must the device.
    if nargin < 3
        ulps = 0;
    end
    for value = values
        for statement = statements
            [expected, refusal] = run_statement(statement{1}, value{1});
            [actual, problem] = run_statement(statement{1}, warpArray(value{1}));
            label = sprintf('%s on %s %s', statement{1}, mat2str(size(value{1})), class(value{1}));
            if isempty(refusal) ~= isempty(problem)
                error('%s: the host said "%s", and the device "%s"', label, refusal, problem);
            end
            same(actual, full(expected), ulps, label);
        end
    end
end

function [y, problem] = run_statement(statement, x)
    [y, problem] = deal(x, '');
    try
        eval([statement, ';']);
        y = gather(y);
    catch raised
        [y, problem] = deal([], raised.message);
    end
end
