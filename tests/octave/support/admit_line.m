function [fair, v, line] = admit_line(v, line)
    % Runs a line on the host variables V, unless it fails there or meets a documented difference.
    try
        [fair, after] = run_line(v, line);
        fair = fair && all(isfield(after, num2cell(line.targets)));
    catch
        fair = false;
    end
    if ~fair
        return
    end
    if isfield(after, 'seen')
        line.expected = {after.seen};
        after = rmfield(after, 'seen');
    end
    used = regexp(line.text, '\<[A-F]\>', 'match');
    used = used(isfield(v, used));
    any_complex = any(cellfun(@(name) iscomplex(v.(name)), used)) || ~isempty(strfind(line.text, 'complex('));
    any_integer = any(cellfun(@(name) isinteger(v.(name)), used)) || ~isempty(regexp(line.text, 'int\d', 'once'));
    % Octave lets an assignment mix these two, and warpmex refuses.
    fair = ~(any_complex && any_integer && ~isempty(strfind(line.text, ') = ')));
    for name = line.targets
        x = after.(name);
        % The host drops an imaginary part of zeros, and so also treats Inf in a complex array differently.
        narrowed = any_complex && isreal(x) && ~line.may_be_real;
        if narrowed || numel(x) > 3e5 || (iscomplex(x) && ~(all(isfinite(x(:))) && any(imag(x(:)))))
            fair = false;
            return
        end
        % Single numbers come back as host scalars.
        again = sprintf(' %s = up(%s);', name, name);
        if isscalar(x) && isempty(strfind(line.text, again))
            line.text = [line.text, again];
        end
    end
    if fair
        v = after;
    end
end

function [fair, after] = run_line(v, line)
    up = @(x) x;
    for name = fieldnames(v)'
        eval([name{1}, ' = v.', name{1}, ';']);
    end
    after = struct();
    fair = ~might_explode(v, line.text) && eval(line.condition);
    if fair
        eval(line.text);
        for name = who('A', 'B', 'C', 'D', 'E', 'F', 'R', 'c', 's', 'f', 'h', 'seen')'
            after.(name{1}) = eval([name{1}, ';']);
        end
    end
end

function yes = might_explode(v, text)
    % Whether the line's arrays could expand to billions of elements, which the host would try to make.
    used = regexp(text, '\<[A-F]\>', 'match');
    used = used(isfield(v, used));
    extents = cellfun(@(name) size(v.(name), 1:8), used(:), 'UniformOutput', false);
    if ~isempty(regexp(text, '\+ [A-F]\.''', 'once')) && ~isempty(used)
        extents{end + 1} = extents{end}([2, 1, 3:8]);
    end
    yes = numel(used) > 1 && prod(max(vertcat(extents{:}))) > 3e7;
end

function yes = summable(x, y)
    % Whether every sum of elements of X, or of their products with those of Y, is exact.
    limit = 2^24;
    if nargin > 1
        yes = summable(y) && all(isfinite([double(x(:)); double(y(:))])) && summable(x) && ...
              2 * sum(abs(double(x(:)))) * max([0; abs(double(y(:)))]) < limit;
    else
        x = double(x(isfinite(x)));
        yes = all(x(:) == fix(x(:))) && sum(abs(x(:))) < limit;
    end
end
