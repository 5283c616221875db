function tests = test_compat()
    tests = localfunctions();
end

function restore = compatible()
    assert(evalc('warpmex.compat(''on'')'), '');
    restore = onCleanup(@() warpmex.compat('off'));
end

function test_matlabs_names()
    restore = compatible();
    for G = {gpuArray([0, 0]), gpuArray.zeros(1, 2), zeros(1, 2, 'gpuArray'), zeros(int32([1, 2]), 'double', 'gpuArray')}
        assert(isgpuarray(G{1}) && isa(G{1}, 'gpuArray') && existsOnGPU(G{1}));
        same(G{1}, [0, 0]);
    end
    assert({classUnderlying(randi(5, 2, 'uint8', 'gpuArray')), underlyingType(rand('single', 'gpuArray')), underlyingType(1)}, ...
           {'uint8', 'single', 'double'});
    assert(isUnderlyingType(G{1}, 'double') && isaUnderlying(G{1}, 'float') && ~isaUnderlying(G{1}, 'integer'));
    device = gpuDevice();
    wait(device);
    assert(canUseGPU() && gpuDeviceCount() >= 1 && device.AvailableMemory > 0 && gputimeit(@() G{1} + 1) > 0);
    reset(gpuDevice(1));
    assert(~existsOnGPU(G{1}));
end

function test_other_calls_pass_through()
    calls = ['rand(''state'', 3); results = {rand(2), randi(9, 1, 3), zeros(2, ''int8''), eye(2), ', ...
             'nan(1, ''single''), true(1, 2), rand(''state'')}'];
    eval([calls, ';']);
    expected = results;
    restore = compatible();
    assert(evalc([calls, ';']), '');
    assert(results, expected);
    clear restore;
    assert(isempty(which('gpuArray')) && ~isa(warpArray(1), 'gpuArray'));
    fail('zeros(2, ''gpuArray'')');
end

function test_another_gpuarray_is_not_hidden()
    remove = write_function('gpuArray', sprintf('function gpuArray()\nend\n'));
    fail('warpmex.compat(''on'')', 'already');
end

function test_the_examples()
    restore = compatible();
    bytes = counter('LiveBytes');
    u = heat_equation(40, 30);
    assert(counter('LiveBytes') - bytes, sizeof(u));
    expected = zeros(40);
    expected(10:30, 10:30) = 1;
    for step = 1:30
        expected(2:39, 2:39) = conv2(expected, [0, 1, 0; 1, 1, 1; 0, 1, 0] / 5, 'valid');
    end
    near(u, expected, 1e-14);
    near(monte_carlo_pi(200000), pi, 0.02);
    A = randn(30);
    A = A' * A + 30 * eye(30);
    near(conjugate_gradient(A, ones(30, 1), 1e-13), A \ ones(30, 1), 1e-13);
end
