function agree(functions, operands, ulps)
    % Checks that each function gives the host's class, size and values when its operands are on the
    % device, and that a kernel computed them. The results are evaluated together.
    if nargin < 3
        ulps = 0;
    end
    if ~iscell(functions)
        functions = {functions};
    end
    on_device = cellfun(@warpArray, operands, 'UniformOutput', false);
    before = counter('Launches');
    results = cellfun(@(f) f(on_device{:}), functions, 'UniformOutput', false);
    [results{:}] = gather(results{:});
    assert(counter('Launches') > before || all(cellfun('isempty', operands)) || all(cellfun('isempty', results)));
    classes = strjoin(cellfun(@class, operands, 'UniformOutput', false), ', ');
    for k = 1:numel(functions)
        label = sprintf('%s on %s of %s', func2str(functions{k}), mat2str(size(operands{1})), classes);
        same(results{k}, functions{k}(operands{:}), ulps, label);
    end
end
