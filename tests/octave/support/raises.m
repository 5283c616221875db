function message = raises(identifier, f, varargin)
    % Checks that F raises warpmex:IDENTIFIER, in at most five lines that hold each further argument.
    try
        warpmex.wait(f());
    catch problem
        message = problem.message;
        found = cellfun(@(text) ~isempty(strfind(message, text)), varargin);
        if ~strcmp(problem.identifier, ['warpmex:', identifier]) || ~all(found) || nnz(message == 10) > 4
            error('%s raised %s: %s', func2str(f), problem.identifier, message);
        end
        return
    end
    error('%s did not raise warpmex:%s', func2str(f), identifier);
end
