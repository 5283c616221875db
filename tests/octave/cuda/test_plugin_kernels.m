function tests = test_plugin_kernels()
    tests = localfunctions();
end

function test_the_example()
    [x, y] = deal(single(randi(1000, 2^20, 1)), single(randi(1000, 2^20, 1)));
    [X, Y] = deal(warpArray(x), warpArray(y));
    moved = counter('UploadedBytes') + counter('DownloadedBytes');
    Z = blend(X, Y, 0.5);
    assert(counter('UploadedBytes') + counter('DownloadedBytes'), moved);
    same(2 * Z, x + y);
    same(X, x);
    raises('type', @() blend(1, 2, 0), '''x''', 'single');
    raises('plugin', @() blend(X, single(2), 0), 'differ');
    run_guide('plugins.md');
end

function test_the_register_budget()
    x = single(1:3000);
    [result, original, registers] = probe('heavy', warpArray(x), 0);
    same([result; original], [150 * x; x]);
    assert(registers, 128);
    raises('outOfResources', @() probe('heavy', x, 1024), '128 registers', '1024 threads');
end

function test_a_change_of_device()
    in_new_octave(['G = blend(single(1), single(3), 1); warpmex.device("cpu"); raises("stale", @() blend(G, G, 1));', ...
                   'raises("needsGpu", @() blend(single(1), single(3), 1)); warpmex.device("cuda");', ...
                   'same(blend(single(1), single(3), 1), single(3))']);
end

function test_a_logical_that_a_kernel_spoils_is_still_a_bool()
    same(probe('bytes'), uint8([1, 0]));
end
