function tests = test_shapes()
    tests = localfunctions();
end

function test_rearranging()
    like_host({'y = x'' % size', 'y = permute(x, [3 1 2])', 'y = ipermute(x, [2 3 1])', 'y = permute(x, [1 1 2]) % argument', ...
               'y = squeeze(x)', 'y = repmat(x, 2)', 'y = repmat(x, [1 2 2]) + 1', 'y = repmat(x, 0, 3) % stays complex', ...
               'y = flip(x)', 'y = flip(x, 2)', 'y = fliplr(flipud(x))', 'y = circshift(x, 1)', 'y = circshift(x, [1 -2])', ...
               'y = fftshift(x)', 'y = ifftshift(x, 2)', 'y = rot90(x)', 'y = shiftdim(x, 1)', 'y = resize(x, 2, 7, 3)', ...
               'y = vec(x)'}, {randi(9, 1, 5), randi(9, 4, 5) + 1i, randi(9, 3, 1, 2)});
    like_host({'y = diag(x)', 'y = diag(x, 1)', 'y = diag(x, -2)', 'y = tril(x)', 'y = triu(x, 1)', 'y = tril(x, -1)', ...
               'y = kron(x, [1 2; 3 4])', 'y = kron([1; 2], x)'}, {1:3, magic(4), single(ones(3, 5)), [], 5});
    like_host({'y = kron(x, [0.5, 1.5])'}, {int16([1, 2])});
    like_host({'y = trace(x)'}, {magic(4), [], 5});
    like_host({'[a, b] = meshgrid(x, 1:2); y = a + 10 * b', '[a, b, c] = ndgrid(x, x, 1:2); y = a .* b - c', ...
               'y = bsxfun(@minus, x, x'')', 'y = bsxfun(@(a, b) a .* b + 1, [1; 2], x)'}, {[3, 1, 4]});
end

function test_large_transposes()
    like_host({'y = x.''', 'y = x.'' + x(1)', 'y = [x, x].'''}, ...
              {single(rand(288, 256)), rand(301, 259), single(rand(259, 333)), uint8(rand(512, 130) * 255), ...
               uint8(rand(259, 333) * 255)});
    like_host({'y = permute(x, [3 1 2])', 'y = permute(x, [3 2 1])', 'y = permute(x, [2 1 3])'}, {rand(70, 33, 41)});
end

function test_concatenation()
    like_host({'y = [x, x]', 'y = [x; x + 1; x]', 'y = cat(3, x, x)', 'y = [x, []]', 'y = [[]; x]', ...
               'y = vertcat(x, 1) % size', 'y = horzcat(x, zeros(1, 0))', 'y = cat(4, x)', 'y = [x, single(x)]', ...
               'y = [int8(x), int16(x), x]', 'y = [x > 2, x > 3]', 'y = [x; x * 1i] % stays complex', ...
               'y = cat(1, x, ones(2, 2, 2)) % size'}, {[1.5; 300], magic(3), zeros(0, 2)});
    raises('size', @() horzcat(warpArray([1; 2]), 3), '2x1', '1x1');
end

function test_constructors()
    P = warpArray(single(1i));
    same(warpArray.zeros(2, 3, 'int8'), zeros(2, 3, 'int8'));
    same(warpArray.ones([2, 1, 2]), ones(2, 1, 2));
    same(warpArray.eye(2, 3), full(eye(2, 3)));
    same(warpArray.true(2), true(2));
    same(warpArray.zeros(-1, 2), zeros(0, 2));
    same(inf(1, 2, 'like', P), complex(inf(1, 2, 'single')));
    assert(iscomplex(zeros(2, 'like', P)) && isa(warpArray.rand(), 'warpArray'));
    same(warpArray.colon(0, 0.1, 0.3), 0:0.1:0.3);
    same(warpArray(3):-1:5, 3:-1:5);
    near(warpArray.linspace(-1, 2, 7), linspace(-1, 2, 7), 0);
    same(sort(warpArray.randperm(6)), 1:6);
    same(warpArray.logspace(0, 2, 3), [1, 10, 100]);
    raises('argument', @() warpArray.zeros(1.5));
    raises('type', @() warpArray.rand(2, 'int8'));
    raises('limit', @() warpArray.ones(1e10, 1e10));
end

function test_the_random_stream()
    % SplitMix64's first outputs from state 0, which its authors publish.
    warpmex.seed(0);
    bits = bitshift([0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F], -12);
    same([warpArray.rand(1, 2), warpArray.rand()], (double(bits) + 0.5) / 2^52);
    warpmex.seed(7);
    lazy = warpArray.randn(200000, 1);
    assert(growth('AllocatedBytes', @() sum(lazy)) < 200000);
    same(lazy - lazy, zeros(200000, 1));
    near([mean(lazy), var(lazy), mean(lazy.^4) / 3, mean(lazy(2:end) .* lazy(1:end - 1))], [0, 1, 1, 0], 0.02);
    warpmex.seed(7);
    same(warpArray.randn(5, 1), gather(lazy(1:5)));
    dice = gather(warpArray.randi([-2, 3], 60000, 1, 'int8'));
    near(histc(dice, -2:3), 10000 * ones(6, 1), 400);
    u = warpArray.rand(100000, 1, 'single');
    assert(min(u) > 0 && max(u) < 1 && abs(mean(u) - 0.5) < 0.005);
end

function test_sort()
    both = {'[s, i] = sort(x); y = [s, s(i)]', '[~, y] = sort(x)', '[~, y] = sort(x, 2, ''descend'')', ...
            'y = sort(x, ''descend'')'};
    for name = {'double', 'single', 'int8', 'uint16', 'int32', 'int64', 'uint64', 'logical'}
        values = edge_values(name{1});
        like_host(both, {values(randi(numel(values), 40, 3))});
    end
    like_host(both, {single(randi(999, 7001, 1)), randn(1, 3073), randi(5, 3, 300), zeros(0, 3), 4});
    like_host({'y = 1 ./ sort(x)', 'y = 1 ./ sort(x, ''descend'')'}, {edge_values('double'), edge_values('single')});
    like_host({'y = sort(x, 3)', '[~, y] = sort(x, 2)'}, {randi(9, 3, 4, 5)});
end

function test_accumarray()
    like_host({'y = accumarray(x, 1)', 'y = accumarray(x, x * 2, [700 1])', 'y = accumarray([x, mod(x, 3) + 1], x)', ...
               'y = accumarray(x, 1, [2 1]) % index', 'y = accumarray(x - 1, 1) % index', ...
               'y = accumarray({x, 1 + 0 * x}, x)'}, {[3; 1; 3; 3], [1; randi(600, 9000, 1)]});
end

function test_large_transposes_of_each_width()
    values = randi(255, 301, 331);
    for x = {values, single(values), uint8(values), values * 1i, uint8(values(1:288, :))}
        G = warpArray(x{1});
        same(G.' + G(:, end:-1:1).' + warpArray(x{1}.'), 2 * x{1}.' + x{1}(:, end:-1:1).');
    end
end
