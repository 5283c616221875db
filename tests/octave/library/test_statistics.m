function tests = test_statistics()
    % Order statistics, moments, windows, sets and histograms. broad/test_every_class.m has more classes.
    tests = localfunctions();
end

function values = with_nans()
    values = {randn(1, 9), randn(6, 5), single(randn(4, 3, 3))};
    values{2}([2, 9, 10]) = NaN;
end

function test_medians_quantiles_and_modes()
    close_to_host({'y = median(x)', 'y = median(x, 2)', 'y = median(x, 4)', 'y = quantile(x, [0, 0.3, 1])', ...
                   'y = quantile(x)', 'y = prctile(x, [], 2)', ...
                   'y = quantile(x, 0.4, 2, 7)', 'y = prctile(x, [10; 55], 2)', '[y{1:2}] = mode(round(x))', ...
                   '[y{1:2}] = mode(round(x), 2)', '[y{1:2}] = bounds(x, 2)', 'y = range(x)'}, with_nans(), 8);
    A = reshape([5, NaN, 1, 4, NaN, NaN, 2, 9], 2, 2, 2);
    same(median(warpArray(A), 'all', 'omitnan'), 4);
    same(median(warpArray(A), [1, 3], 'omitnan'), [5, 3]);
    same(median(warpArray(A), 1, 'omitmissing'), cat(3, [5, 2.5], [NaN, 5.5]));
    same(median(warpArray(int8([127, -128, -1; 126, -127, 1]))), int8([127, -128, 0]));
    same(median(warpArray([realmax, -Inf; realmax, Inf])), [realmax, NaN]);
end

function test_ranks_of_many_long_lines()
    n = 1100;
    columns = [randn(n, 1), randi(3, n, 1), zeros(n, 1) + 7, -rand(n, 1) * 1e-300, 1 + eps * randperm(n)', ...
               [Inf(n / 2, 1); -Inf(n / 2 - 1, 1); 4], (-1).^(1:n)' .* (1:n)'];
    for x = {columns, single(columns(2:end, :)), int8(50 * columns), uint16(900 * columns), int64(2^50 * columns(2:end, :))}
        sorted = sort(x{1});
        middle = [floor((rows(sorted) + 1) / 2), ceil((rows(sorted) + 1) / 2)];
        expected = gather(median(warpArray(sorted(middle, :))));
        same(median(warpArray(x{1})), expected);
        same(median(warpArray(x{1}'), 2), expected');
    end
    same(median(warpArray(-zeros(n, 2))), -[0, 0]);
    same(median(warpArray(mod((1:n + 1)' + [0, 1], 2) > 0)), [true, false]);
    pages = randn(2, n, 3);
    pages(1, 1:7, 2) = NaN;
    pages(2, :, 3) = NaN;
    close_to_host({'y = quantile(x, [0.3, 1], 2)', 'y = prctile(x, [0, 99.9], 2)', 'y = median(x, 2)'}, {pages}, 4);
    medians = median(warpArray(pages), 2, 'omitnan');
    same(medians(3), median(pages(1, 8:end, 2)));
end

function test_a_long_line_is_sampled()
    n = 2^17 + 3;
    for x = {randn(n, 1), single(mod(1:n + 1, 7)), [NaN(1, 99), 1:n]}
        [G, known] = deal(warpArray(x{1}), x{1}(~isnan(x{1})));
        same(median(G, 'omitnan'), median(known));
        near(quantile(G, [0, 0.01, 1]), quantile(known, [0, 0.01, 1]), 1e-9);
        [values, places] = sort(-x{1});
        [greatest, found] = maxk(G, 40);
        same([greatest, found], [-values(1:40), places(1:40)]);
    end
end

function test_the_least_and_greatest_few()
    G = warpArray([3, NaN, 1, 3; -1, 5, 5, 0]);
    [b, k] = maxk(G, 3, 2);
    same([b, k], [3, 3, 1, 1, 4, 3; 5, 5, 0, 2, 3, 4]);
    same(mink(G, 9), [-1, 5, 1, 0; 3, NaN, 5, 3]);
    same(maxk(warpArray(int8([-128, 127, 0])), 2), int8([127, 0]));
    same(maxk(warpArray(uint8([0, 255, 9])), 2), uint8([255, 9]));
    same(mink(G, 0), zeros(0, 4));
    same(mink(warpArray(zeros(0, 3)), 2), zeros(0, 3));
    raises('type', @() mink(G * 1i, 1), 'mink', 'real');
end

function test_moments_and_covariances()
    close_to_host({'[y{1:3}] = zscore(x)', 'y = zscore(x, 1, 2)', 'y = skewness(x)', 'y = skewness(x, 0, 2)', ...
                   'y = kurtosis(x, 0)', 'y = kurtosis(x, [], 2)', 'y = center(x)', 'y = meansq(x, 2)', 'y = rescale(x)', ...
                   'y = rescale(x, -1, 2, "inputmin", -0.5, "inputmax", 1)'}, with_nans(), 256);
    close_to_host({'y = cov(x)', 'y = cov(x, 1)', 'y = cov(x(:, 1), x(:, 2))', 'y = corr(x)', 'y = corr(x, x.^2)', ...
                   'y = corrcoef(x)', 'y = corrcoef(x, x.^2)', 'y = cov(x(:, 1) + 1i * x)'}, ...
                  {randn(9, 3), single(randn(7, 2)) + 5}, 256);
    same(skewness(warpArray([2, 2, 2])), NaN);
    C = cov(warpArray(randn(50, 7)));
    assert(isequal(C, C'));
end

function test_normalising_and_distances()
    G = warpArray([1, NaN, 3, 8]);
    [n, c, s] = normalize(G);
    near([n(3), c, s], [-1 / sqrt(13), 4, sqrt(13)], 1e-15);
    same(normalize(G, 'range', [-1, 6]), [-1, NaN, 1, 6]);
    same(normalize(G, 2, 'center', 'median'), [-2, NaN, 0, 5]);
    same(normalize(G, 'norm', 1), [1, NaN, 3, 8] / 12);
    for depth = [3, 20]
        [X, Y] = deal(randn(5, depth) + 1e6, randn(4, depth) + 1e6);
        gaps = abs(permute(X, [1, 3, 2]) - permute(Y, [3, 1, 2]));
        near(pdist2(warpArray(X), Y), sqrt(sumsq(gaps, 3)), 1e-12);
        near(pdist2(X, warpArray(Y), 'cityblock'), sum(gaps, 3), 1e-12);
        same(pdist2(X, warpArray(Y), 'chebychev'), max(gaps, [], 3));
    end
    near(pdist2(warpArray([1, 0; 1, 1]), [0, 2], 'cosine'), [1; 1 - sqrt(0.5)], 1e-15);
    raises('size', @() pdist2(G, [1, 2]), 'pdist2', '1x4');
end

function y = by_windows(f, x, before, after)
    y = x;
    for k = 1:rows(x)
        y(k, :) = f(x(max(k - before, 1):min(k + after, end), :));
    end
end

function test_sliding_windows()
    close_to_host({'y = movmean(x, 3)', 'y = movsum(x, [2, 1])', 'y = movprod(x, 2)', 'y = movmedian(x, 4)', ...
                   'y = movmax(x, 3)', 'y = movmin(x, [0, 2])', 'y = movvar(x, 3)', 'y = movstd(x, 4, 1)', ...
                   'y = movmean(x, 3, "Endpoints", "periodic")', 'y = movmean(x, 3, "Endpoints", "fill")', ...
                   'y = movmedian(x, 3, "Endpoints", "same")'}, {randn(1, 9), randn(7, 3)}, 64);
    x = randn(131, 2);
    x([5, 100, 200]) = [NaN, 1e30, Inf];
    for sides = [3, 40, 300, 1030; 2, 17, 0, 1]
        [before, after] = deal(sides(1), sides(2));
        windows = @(f) by_windows(f, x, before, after);
        [sums, means] = deal(windows(@(w) sum(w, 1)), windows(@(w) sum(merge(isnan(w), 0, w), 1) ./ sum(~isnan(w), 1)));
        assert(gather(movsum(warpArray(x), sides')), sums, -1e-11);
        assert(gather(movmean(warpArray(x'), sides', 2, 'omitnan')), means', -1e-11);
        same(movmedian(warpArray(x), sides'), windows(@(w) median(w, 1)));
        same(movmax(warpArray(x), sides'), windows(@(w) max(w, [], 1)));
        same(movmin(warpArray(x), sides', 'includenan'), windows(@(w) merge(any(isnan(w), 1), NaN, min(w, [], 1))));
    end
    same(movmedian(warpArray([1, 9, 4; 2, 3, 8]), 999), repmat([1.5, 6, 6], 2, 1));
    same(movmedian(warpArray([4, NaN, 1, Inf, -Inf, 7]), 3, 'omitnan'), [4, 2.5, Inf, 1, 7, -Inf]);
    same(movsum(warpArray(1:4), 3, 'Endpoints', 'discard'), [6, 9]);
    same(movsum(warpArray(1:4), 9, 'Endpoints', 'discard'), zeros(1, 0));
end

function test_sets()
    values = [samples({'double', 'int16'}, {[1, 30], [12, 3]}), {[2, NaN, 2, NaN, -1], 5}];
    close_to_host({'y = unique(x)', '[y{1:3}] = unique(x)', '[y{1:3}] = unique(x, "last")', '[y{1:2}] = unique(x, "stable")', ...
                   '[y{1:3}] = unique(mod(x, 2), "rows")', 'y = ismember(x, [7, 2, 11])', ...
                   '[y{1:2}] = ismember(x, unique(x)(end:-2:1))', '[y{1:2}] = ismember(x, [2, 7, 2, 7])', ...
                   '[y{1:2}] = sortrows(mod(x, 3))', '[y{1:2}] = sortrows(mod(x, 3), [-columns(x), 1])'}, values, 0);
    [c, ~, j] = unique(warpArray([7, 3, 7, 5, 3]), 'stable');
    same([c, j'], [7, 3, 5, 1, 2, 1, 3, 2]);
    same(sortrows(warpArray([1, 2; 3, 1; 1, 5]), 'descend'), [3, 1; 1, 5; 1, 2]);
end

function test_members_of_small_and_large_sets()
    [x, members] = deal([NaN, -0, Inf, 0.5, 1:30], [NaN, 0, Inf, 2:2:50]);
    for count = [1, 2, 24, 25]
        set = members(1:count);
        same(ismember(warpArray(x), set), any(x == set', 1));
        same(ismember(warpArray(uint8(x)), set + 0.5), false(size(x)));
    end
end

function test_rows_with_many_keys()
    firsts = {[3; 1; 4; 2], [3; 1; 3; 2], [NaN; 1; NaN; 2]};
    values = cellfun(@(first) [first, repmat((4:-1:1)', 1, 8)], firsts, 'UniformOutput', false);
    close_to_host({'[y{1:2}] = sortrows(x)', '[y{1:2}] = sortrows(x, [-1, 2:9])'}, values, 0);
end

function test_histograms()
    close_to_host({'[y{1:2}] = histc(x, -1:0.5:1)', 'y = histc(x, [-Inf, 0, 0, 1, Inf], 2)', 'y = lookup([-1, 0, 0, 2], x)', ...
                   'y = lookup(-1:1, x, "lr")'}, cellfun(@(x) round(2 * x) / 2, with_nans(), 'UniformOutput', false), 0);
    G = warpArray([0, 1, 2, 2, 6, 7, NaN, 4]);
    [n, edges, bin] = histcounts(G, 0:2:6);
    same([n, edges, bin], [2, 2, 2, 0, 2, 4, 6, 1, 1, 2, 2, 3, 0, 0, 3]);
    same(histcounts(G, [0, 1, 5], 'Normalization', 'pdf'), [1, 1] / 8);
    same(histcounts(G, 'BinLimits', [1, 6], 'BinWidth', 2, 'Normalization', 'cumcount'), [3, 4, 5]);
    [n, edges] = histcounts(G, 2);
    same([n, edges], [4, 3, 0, 3.5, 7]);
    same(sum(histcounts(G)), 7);
    same(histcounts(warpArray([]), 0:2), [0, 0]);
    same(discretize(G, 0:2:6), [1, 1, 2, 2, 3, NaN, NaN, 3]);
    same(discretize(G, 0:2:6, [10, 20, 30], 'IncludedEdge', 'right'), [10, 10, 10, 10, 30, NaN, NaN, 20]);
    raises('argument', @() histcounts(G, [2, 1]), 'rising');
    raises('argument', @() histcounts(G, 3, 'BinRule', 1), '''BinRule''');
end

function test_edges_must_rise_wherever_they_are()
    G = warpArray([0, 1, 2, 2, 6]);
    falling = {[1, 3, 2], 3:-1:1, [1, NaN, 3], warpArray([1, 3, 2]), [1:5000, 0], intmax('int64') - [0, 1]};
    for edges = falling
        raises('argument', @() histcounts(cast(G, class(gather(edges{1}))), 'BinEdges', edges{1}), 'rising');
        raises('argument', @() discretize(cast(G, class(gather(edges{1}))), edges{1}), 'rising');
    end
    raises('unsupported', @() histc(G, [1, 3, 2]), 'rising');
    raises('unsupported', @() lookup(3:-1:1, G), 'rise');
    assert(growth('DownloadedBytes', @() histc(G, 0:2:6)), 0);
end

function test_medians_of_logical_arrays()
    values = {logical([1, 0, 0; 1, 1, 0]), rand(5, 4, 3) > 0.5, rand(1, 9) > 0.5};
    close_to_host({'y = median(x)', 'y = median(x, 2)', 'y = median(x(:))', 'y = median(x, 3)'}, values, 0);
end

function test_modes_of_bytes()
    close_to_host({'[y{1:2}] = mode(x)', '[y{1:2}] = mode(x'', 2)', '[y{1:2}] = mode(x(:))'}, ...
                  {uint8(255 * rand(300, 3)), int8(200 * randn(256, 2)), -int8(128 * ones(256, 2))}, 0);
end

function test_places_in_even_and_uneven_tables()
    for edges = {-2:0.1:2, [-Inf, -1, 0, 0, 0.1, 3, Inf], (1:20).^3 / 999, [1, 1]}
        x = [edges{1}, edges{1} + eps(edges{1}), randn(1, 99), NaN, -Inf, Inf];
        same(lookup(edges{1}, warpArray(x)), lookup(edges{1}, x));
        same(histc(warpArray(x), edges{1}), histc(x, edges{1}));
    end
end

function test_extremes_by_subscript()
    places = [1; 1; 3; 3; 4; 4; 5; 6; 6; randi([7, 9], 300, 1)];
    for name = {'single', 'double'}
        x = cast([-Inf; -1e-40; NaN; -2; NaN; NaN; Inf; 3; -3; randn(300, 1)], name{1});
        for f = {@max, @min}
            expected = arrayfun(@(k) f{1}(x(places == k)), [1; 1; (3:9)']);
            expected(2) = 0;
            same(accumarray(warpArray(places), x, [], f{1}), expected);
        end
    end
end

function test_accumarray_with_the_usual_functions()
    close_to_host({'y = accumarray([1; 4; 1; 2; 4], x, [], @max)', 'y = accumarray([1; 4; 1; 2; 4], x, [], @mean)', ...
                   'y = accumarray([1; 4; 1; 2; 4], x, [5, 1], @prod, -1)', 'y = accumarray([1; 2; 1; 2; 2], x, [], @min)', ...
                   'y = accumarray([1, 1; 2, 2; 1, 1; 2, 1; 2, 2], x, [], @numel)', ...
                   'y = accumarray([1; 4; 1; 2; 4], x, [], [], NaN)'}, ...
                  {rand(5, 1), single(rand(5, 1))}, 4);
    like_host({'y = accumarray([1; 3; 3], x, [], @max)'}, {[true; false; true]});
    same(accumarray(warpArray([1; 3; 3]), int8([-5; -7; -2]), [], @max), int8([-5; 0; -2]));
    same(accumarray(warpArray([1; 3; 3; 1]), [2i; 1 - 1i; 4; -3]), [-3 + 2i; 0; 5 - 1i]);
    % The first place has only NaN, and the last has nothing.
    [places, x] = deal([1; randi([2, 9], 2e5, 1)], [NaN; NaN; randn(2e5 - 1, 1)]);
    for f = {@min, @max}
        same(accumarray(warpArray(places), x, [10, 1], f{1}), [arrayfun(@(k) f{1}(x(places == k)), 1:9)'; 0]);
    end
end

function test_equal_numbers_have_no_shape()
    close_to_host({'y = skewness(x)', 'y = kurtosis(x)', 'y = corrcoef(x)'}, {0.1 * ones(3, 1), [1, 2; Inf, 3; 2, 5]}, 16);
end
