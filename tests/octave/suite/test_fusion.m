function tests = test_fusion()
    tests = localfunctions();
end

function test_a_chain_is_one_kernel_and_one_array()
    G = warpArray(rand(100, 10));
    chain = @() sqrt(abs(G - 0.5)) .* G + exp(-G) ./ [1:9, 20];
    assert(growth('Launches', chain), 1);
    assert(growth('AllocatedBytes', chain), 8 * (1000 + 10));
    kernel = warpmex.explain(chain());
    contains_text(kernel.Fused, 'minus', 'sqrt', 'plus');
    assert(kernel.Registers > 0 && kernel.Block > 0 && ~isempty(kernel.Source));
end

function test_nothing_runs_until_a_value_is_needed()
    before = counter('Launches');
    G = sin(warpArray(rand(5))) + 1;
    assert([size(G), isreal(G)], [5, 5, 1]);
    assert(counter('Launches'), before);
end

function test_a_reduction_makes_no_temporary()
    G = warpArray(rand(200000, 1, 'single'));
    assert(growth('AllocatedBytes', @() sum(abs(G).^4)) < sizeof(G) / 20);
    kernel = warpmex.explain();
    assert(kernel.Fused, 'abs, power, sum');
end

function test_new_scalars_and_sizes_do_not_compile()
    warpmex.wait(warpArray(rand(3, 1)) * 2 + 1);
    assert(growth('Compilations', @() warpArray(rand(77, 13)) * pi + 0), 0);
end

function test_a_long_loop_stays_bounded()
    x = warpArray(zeros(100, 1));
    [bytes, compilations] = deal(counter('LiveBytes'), counter('Compilations'));
    for k = 1:500
        x = x + warpArray(ones(100, 1));
        assert(counter('LiveBytes') - bytes <= 20 * 800);
    end
    for k = 1:500
        x = (x + x) / 2;
    end
    same(x, 500 * ones(100, 1));
    assert(counter('Compilations') - compilations <= 8);
end

function test_a_value_that_is_used_twice_is_stored()
    y = exp(warpArray(rand(50, 1)));
    sum(y);
    max(y);
    assert(growth('Launches', @() y), 0);
end

function test_results_do_not_depend_on_where_fusion_cut()
    [a, b] = deal(warpArray(rand(999, 1)), warpArray(rand(999, 1)));
    same(a .* b + a, gather(warpmex.wait(a .* b) + a));
    heavy = @() single(sin(a) + cos(b) + tan(a) + exp(b));
    assert(sum(heavy()), sum(warpmex.wait(heavy())));
end

function test_a_domain_error_is_raised_on_every_use()
    G = warpArray([4, -1, 9]);
    bad = sqrt(G) + 1;
    raises('domain', @() bad, 'sqrt', 'element 2');
    raises('domain', @() sum(bad), 'sqrt');
    raises('domain', @() bad + zeros(0, 3), 'sqrt');
    same(G + 1, [5, 0, 10]);
    x = ones(100000, 1);
    x([777, 50000, 99999]) = [-7, -5, -9];
    raises('domain', @() sum(log(warpArray(x))), '-7', 'element 777 ');
end

function test_reshapes_between_expansions()
    agree({@(a, b) reshape(a + b, 4, 6) .* (1:6), @(a, b) reshape(a + b, [], 1) + (1:2), ...
           @(a, b) reshape(a + b, 3, 8) - (1:3)'}, {rand(6, 1), rand(1, 4)});
end

function test_many_strided_inputs()
    % Their layouts do not fit in a kernel's arguments.
    operands = arrayfun(@(k) rand(circshift([2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 2], k)), 1:12, 'UniformOutput', false);
    agree(@(varargin) plus_all(varargin), operands);
end

function total = plus_all(values)
    total = values{1};
    for k = 2:numel(values)
        total = total + values{k};
    end
end

function text = random_expression(depth)
    forms = {'(%s + %s)', '(%s - %s)', '(%s .* %s)', '(%s ./ %s)', 'max(%s, %s)', '(%s .* (%s > 1))', ...
             'min(abs(%s), %s)', '(floor(%s) - -%s)', '(single(%s) + double(%s))'};
    leaves = {'a', 'b', 'c', '2', '0.3', 'a'};
    if depth == 0
        text = leaves{randi(numel(leaves))};
    else
        text = sprintf(forms{randi(numel(forms))}, random_expression(depth - 1), random_expression(randi(depth) - 1));
    end
end

function test_random_expressions()
    for name = {'double', 'single', 'int16', 'uint32'}
        for trial = 1:3
            functions = arrayfun(@(~) str2func(['@(a, b, c) a + ', random_expression(3)]), 1:4, 'UniformOutput', false);
            agree(functions, {cast(randn(7, 5, 2) * 50, name{1}), randn(7, 1) * 9, rand(1, 5) > 0.5});
        end
    end
end

function test_functions_of_one_byte()
    % On a GPU, arrays of this size look their results up in a table.
    bytes = uint8(mod((0:2^17 + 40)' * 7, 256));
    gamma_corrected = @(x) uint8(255 * (double(x) / 255).^0.45);
    agree({gamma_corrected, @(x) x / 3}, {bytes});
    agree(@(x) x.^3, {typecast(bytes, 'int8')});
    G = warpArray(bytes);
    same(arrayfun(@(x) x * 0.7, G), bytes * 0.7);
    same(sum(G.^2), sum(bytes.^2));
    same(sum(reshape(G(2:end), 8, []) * 1.5, 2), sum(reshape(bytes(2:end), 8, []) * 1.5, 2));
end

function test_only_bytes_that_occur_can_fail()
    bytes = uint8(10 + mod((0:2^17)', 200));
    root = @(x) sqrt(double(x) - 10);
    same(root(warpArray(bytes)), root(bytes));
    bytes([70001, 90001]) = [7, 3];
    raises('domain', @() gather(root(warpArray(bytes))), '-3', 'element 70001');
end
