function tests = test_deep_fusion()
    % Work that shares a kernel: several results, folds with their users, joins and stencils.
    tests = localfunctions();
end

function count = launches(f, outputs)
    results = cell(1, outputs);
    before = counter('Launches');
    [results{:}] = f();
    for k = 1:outputs
        warpmex.wait(results{k});
    end
    count = counter('Launches') - before;
end

function y = stored(x)
    y = warpmex.wait(x);
end

function test_live_results_share_a_kernel()
    [x, y] = deal(rand(300, 7), rand(300, 7));
    [a, b] = deal(warpArray(x), warpArray(y));
    assert(launches(@() deal(a + b, a - b, a .* b), 3), 1);
    [total, bad, apart] = deal(a + b, sqrt(a - 2), -warpArray(x));
    assert(growth('AllocatedBytes', @() a - b), 2 * sizeof(x));
    same(total, x + y);
    same(apart, -x);
    raises('domain', @() bad, 'sqrt');
end

function test_a_held_stencil_is_stored_before_it_is_reduced()
    x = round(100 * rand(300, 70));
    stencil = @(p) circshift(p, 1, 1) + circshift(p, -1, 1) + circshift(p, 1, 2);
    p = warpArray(x);
    held = stencil(p);
    same(sum(p(:) .* held(:)), sum(x(:) .* reshape(stencil(x), [], 1)));
    assert(growth('Launches', @() held), 0);
    same(held, stencil(x));
    held = stencil(p);
    sizes = sum(abs(held), 2);
    shares = p + held ./ sizes;
    assert(growth('AllocatedBytes', @() sizes) < 1.5 * sizeof(x));
    same(shares, x + stencil(x) ./ sum(stencil(x), 2));
    assert(growth('AllocatedBytes', @() sum(p .* stencil(p))) < sizeof(x) / 2);
end

function [x, y, z] = forces(P, keep)
    dx = P(:, 1)' - P(:, 1);
    dy = P(:, 2)' - P(:, 2);
    w = (dx.^2 + dy.^2 + 0.01).^-1.5;
    x = keep(sum(dx .* w, 2));
    y = keep(sum(dy .* w, 2));
    z = keep(sum(w, 2));
end

function test_folds_of_one_term_share_a_pass_and_keep_their_bits()
    for count = [5, 400]
        P = warpArray(rand(count, 2, 'single'));
        [together, alone] = deal(cell(1, 3));
        [together{:}] = forces(P, @(x) x);
        [alone{:}] = forces(P, @stored);
        cellfun(@(a, b) same(a, gather(b)), together, alone);
        assert(launches(@() forces(P, @(x) x), 3), launches(@() sum(P(:, 1)' - P(:, 2), 2), 1));
    end
    x = warpArray(rand(5000, 3));
    [a, b] = deal(max(x), max(-x));
    same([a; b], [max(gather(x)); -min(gather(x))]);
    y = warpArray(rand(300, 50));
    for dimension = 1:2
        several = @(t) deal(sum(t, dimension), max(t, [], dimension), sumsq(t, dimension));
        assert(launches(@() several(exp(y)), 3), launches(@() sum(exp(y), dimension), 1));
        [a, b, c] = several(exp(y));
        alone = {stored(sum(exp(y), dimension)), stored(max(exp(y), [], dimension)), stored(sumsq(exp(y), dimension))};
        cellfun(@(together, alone) same(together, gather(alone)), {a, b, c}, alone);
    end
end

function p = soft_maximum(x, keep)
    p = exp(x - keep(max(x)));
    p = p ./ keep(sum(p));
end

function test_a_column_is_folded_and_used_in_one_kernel()
    forms = {@soft_maximum, @(x, keep) x ./ sqrt(keep(sum(x.^2))), @(x, keep) (x - keep(mean(x))) ./ keep(std(x))};
    on_gpu = strcmp(getfield(warpmex.device(), 'Backend'), 'cuda');
    for shape = {[10, 333], [128, 9], [1501, 3], [1999, 67]}
        x = randn(shape{1}, 'single');
        G = warpArray(x);
        for k = 1:numel(forms)
            same(forms{k}(G, @(x) x), gather(forms{k}(G, @stored)));
            near(forms{k}(G, @(x) x), forms{k}(x, @(x) x), 1e-5);
            % The CPU looks at a mean before it goes on.
            assert(launches(@() forms{k}(G, @(x) x), 1) == 1 || (k == 3 && ~on_gpu));
        end
    end
end

function test_a_fold_that_is_read_by_other_columns()
    agree({@(x) x - sum(x)', @(x) x - fliplr(sum(x)), @(x) x - circshift(sum(x), 1, 2), @(x) sum(x - max(x)), ...
           @(x) x - sum(x, 2)}, {magic(6) + (1:6)});
end

function test_a_waiting_fold_lets_go_and_sees_the_old_values()
    x = warpArray(ones(200, 100));
    total = sum(x);
    x(1, :) = 5;
    same(total, 200 * ones(1, 100));
    bytes = counter('LiveBytes');
    totals = cell(1, 20);
    for k = 1:20
        totals{k} = sum(warpArray(k * ones(200, 100)), 2);
        assert(counter('LiveBytes') - bytes < 2 * sizeof(x));
    end
    same(totals{20}, 2000 * ones(200, 1));
    try
        sum(sqrt(x - 2), 2);
    catch problem
    end
    assert(problem.identifier, 'warpmex:domain');
end

function test_only_what_cannot_be_negative_is_spared_its_check()
    G = warpArray([-2, NaN, 3]);
    same(sqrt(G.^2 + abs(G) .* exp(G)), sqrt(gather(G.^2 + abs(G) .* exp(G))));
    for f = {@(x) sqrt(x.^3), @(x) log(abs(x) - 3), @(x) sqrt(max(abs(x), x - 9) + -4), @(x) sqrt(max(abs(x), -1)), ...
             @(x) sqrt(x .* (x + 3)), @(x) (abs(x) .* x).^0.5, @(x) sqrt(sum([x; abs(x) / 2]))}
        raises('domain', @() f{1}(G));
    end
end

function u = diffused(u)
    u(2:end - 1, 2:end - 1) = u(2:end - 1, 2:end - 1) + (u(3:end, 2:end - 1) + u(1:end - 2, 2:end - 1) + ...
                                                         u(2:end - 1, 3:end) + u(2:end - 1, 1:end - 2)) / 8;
end

function test_a_stencil_is_one_kernel()
    for shape = {[16, 12], [37, 21]}
        u = single(rand(shape{1}));
        G = warpArray(u);
        assert(growth('Launches', @() diffused(G)), 1);
        same(diffused(diffused(G)), diffused(diffused(u)));
        same(G, u);
    end
    like_host({'y(2:end) = x(1:end - 1)', 'y(1:end - 1) = x(end:-1:2)', 'y(:, 2:end) = x(:, 1:end - 1) .* (1:5)''', ...
               'y(2:end, :, :) = circshift(x(2:end, :, :), 1)', 'y(2:end, :) = repmat(x(1, :), 4, 1)'}, ...
              {reshape(1:60, 5, 4, 3), complex(magic(5), 1)});
end

function y = padded(x)
    y = resize(x([]), size(x) + 2);
    y(2:end - 1, 2:end - 1) = x;
end

function test_rearranging_fuses_like_a_slice()
    warpmex.config('Fallback', 'quiet');
    x = magic(8);
    [G, order] = deal(warpArray(x), stored(warpArray([64:-1:3, 1, 2])));
    forms = {@(x) [x; x(1, :)], @(x) [x(:, end), -x, x(:, 1)], @(x) cat(3, x, x'), @(x) resize(x, 11, 5), @padded, ...
             @(x) circshift(x, [1, 2]), @(x) repmat(x, 2, 3), @(x) kron(x, x), @diff, @(x) x(order)};
    for f = forms
        same(2 * f{1}(G) + 1, gather(2 * f{1}(x) + 1));
        assert(growth('Launches', @() 2 * f{1}(G) + 1) == 1, func2str(f{1}));
    end
    agree({@(x) sum([x; x], 2), @(x) [x, x]' + 1, @(x) [[x; x] + 1, [x; -x]] - 1, @(x) reshape([x; x], 4, []) .* (1:4)', ...
           @(x) [1:8; x] + 0, @(x) [flipud(x); fliplr(x)] + 0}, {x});
end

function y = replaced(x, mask)
    y = x;
    y(mask) = x(mask) .* x(mask) + 1;
end

function test_reads_by_a_mask_fuse_and_count_it_once()
    x = randi(9, 90, 70);
    [A, B, mask] = deal(warpArray(x), warpArray(2 * x), stored(warpArray(x > 3)));
    assert(growth('Launches', @() A(mask)), 3);
    assert(growth('Launches', @() B(mask)), 1);
    % One kernel finds the positions, and one does all the rest.
    assert(growth('Launches', @() A(mask) .* B(mask) + 1), 2);
    assert(growth('AllocatedBytes', @() A(mask) .* B(mask) + 1), (4 + 8) * nnz(x > 3));
    agree({@(x) sum(x(x > 3)), @(x) x(x > 3)' - [1; 2], @(x) [x(x > 3); 1] + 1, @(x) replaced(x, x > 3), ...
           @(x) 2 * x(x > 9), @(x) x(x > 3) - mean(x(x > 3) > 0), @(x) x(x(:, 1) > 3, :) + 1}, {x});
end

function test_a_pending_read_by_a_mask_sees_the_old_values()
    x = randi(9, 90, 70);
    [A, mask] = deal(warpArray(x), stored(warpArray(x > 6)));
    picked = A(mask);
    mask(1:3000) = true;
    A(1:5) = -1;
    same(picked + 1, x(x > 6) + 1);
    [x(1:5), chosen] = deal(-1, x > 6 | reshape(1:6300, 90, 70) <= 3000);
    same(A(mask), x(chosen));
    mask(7) = false;
    chosen(7) = false;
    same(A(mask), x(chosen));
end

function test_a_pending_read_by_a_mask_keeps_little_alive()
    x = warpArray(repmat((1:100)', 1, 300));
    before = counter('LiveBytes');
    few = arrayfun(@(k) x(x == k), 1:20, 'UniformOutput', false);
    assert(counter('LiveBytes') - before < 2 * sum(cellfun(@sizeof, few)));
end

function test_a_growing_join_compiles_little()
    x = warpArray(1);
    compilations = counter('Compilations');
    for k = 1:60
        x = [x, x(end:end) + warpArray(1)];
    end
    same(x, 1:61);
    assert(counter('Compilations') - compilations <= 10);
end

function test_variance_is_stable()
    x = randn(3000, 4);
    shifted = warpArray(x + 1e9);
    near(var(shifted), var(gather(shifted) - 1e9), 1e-13);
    near(std(shifted, 0, 2), std(gather(shifted) - 1e9, 0, 2), 1e-13);
    x(1:1500, 2) = NaN;
    near(var(warpArray(x(:, 2) + 1e6), 'omitnan'), var(x(1501:end, 2)), 1e-9);
end
