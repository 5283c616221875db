function tests = test_queue()
    % The stand-in driver runs nothing until it is waited for, and can make a kernel fault as it runs.
    tests = localfunctions();
end

function code = queueing(fault)
    % An assignment is evaluated at once, so these are three kernels, of sin, cos and tanh.
    code = ['[A, G] = deal(warpArray(zeros(3, 100)), warpArray(rand(1, 100))); A(1) = 1; gather(A);', ...
            'setenv("EMULATOR_FAULT", "', fault, '"); A(1, :) = sin(G); A(2, :) = cos(G); A(3, :) = tanh(G);'];
end

function test_a_fault_names_its_kernel_at_any_place_in_the_queue()
    names = {'sin', 'cos', 'tanh'};
    for turn = 1:3
        in_new_octave([queueing(sprintf('kernel 700 %d', turn)), ...
                       sprintf('message = raises("device", @() gather(A), "ILLEGAL_ADDRESS", "%s", "restart");', names{turn}), ...
                       'assert(numel(regexp(message, ''\<(sin|cos|tanh)\>'')), 1)']);
    end
end

function test_nothing_reaches_the_user_after_a_fault()
    for way = {'A(1)', 'sum(A(:))', 'any(A(:))', 'find(A)', 'warpmex.wait()', 'wait(gpuDevice())', 'gputimeit(@() 1)'}
        in_new_octave(['warpmex.compat("on");', queueing('kernel 700 2'), ...
                       'try, ', way{1}, '; exit(3); catch problem, contains_text(problem.message, "cos"); end']);
    end
end

function test_the_setting_waits_after_each_launch()
    in_new_octave(['warpmex.config("Launch", "wait"); try, ', queueing('kernel 700 2'), ...
                   'exit(3); catch problem, contains_text(problem.message, "cos"); end']);
end

function test_small_uploads_outlast_their_host_arrays()
    % Together they go round the ring that holds them several times.
    total = warpArray(zeros(5000, 1));
    for k = 1:100
        total(:) = total + k * ones(5000, 1);
    end
    same(total, 5050 * ones(5000, 1));
end

function test_a_block_is_not_reused_under_a_queued_kernel()
    count = 2^20;
    [source, target] = deal(warpArray(ones(count, 1)), warpArray(zeros(count, 1)));
    target(1:end) = source * 2;
    clear source;
    other = warpArray(5 * ones(count, 1));
    assert([sum(target), sum(other)], [2, 5] * count);
end
