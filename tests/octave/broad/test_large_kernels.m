function tests = test_large_kernels()
    % Convolutions that are large enough for transforms.
    tests = localfunctions();
end

function test_transforms_give_the_hosts_result()
    for sizes = {[1100, 800], [45, 33]; [1100000, 1], [1025, 1]}'
        [x, taps] = deal(randn(sizes{1}), rand(sizes{2}));
        full = conv2(x, taps);
        near(conv2(warpArray(x), taps), full, 1e-11);
        skipped = floor(size(taps) / 2);
        near(conv2(warpArray(single(x)), taps, 'same'), ...
             single(full(skipped(1) + (1:rows(x)), skipped(2) + (1:columns(x)))), 1e-4);
        near(conv2(warpArray(x), taps, 'valid'), full(rows(taps):rows(x), columns(taps):columns(x)), 1e-11);
    end
end

function test_what_transforms_would_spoil_is_summed_directly()
    % The least work that the back end gives to transforms.
    [count, length] = deal(70000, 251);
    if strcmp(getfield(warpmex.device(), 'Backend'), 'cuda')
        [count, length] = deal(1100000, 1025);
    end
    [x, taps] = deal(1 + rand(count, 1), rand(length, 1));
    for odd = [NaN, Inf, 1e15]
        x(5000) = odd;
        same(conv(warpArray(x), taps), conv(x, taps), 100);
    end
    x(4000:7000) = 0;
    same(conv(warpArray(x), taps), conv(x, taps), 100);
    % Tails, ends that only zeros reach, and a quiet part.
    x = 1 + rand(count, 1);
    for ends = {exp(-linspace(-9, 9, length)'.^2), [0; 0; taps(3:end)]}
        same(conv(warpArray(x), ends{1}), conv(x, ends{1}), 100);
    end
    x = x .* [ones(count / 2, 1); repmat(-1e-20, count / 4, 1); -ones(count / 4, 1)];
    quiet = count / 2 + (2000:3000);
    [actual, expected] = deal(conv(warpArray(x), taps), conv(x, taps));
    same(actual(quiet), expected(quiet), 100);
    [x, taps] = deal(randi(9, count, 1), randi(9, length, 1));
    same(conv(warpArray(x), taps), conv(x, taps));
end

function test_many_sums_by_subscript()
    % The CPU shares out the values if the bins are few, and else the bins.
    for bins = [5, 70001]
        for places = {randi(bins, 200003, 1), sort(randi(bins, 200003, 1))}
            values = randi([-99, 99], 200003, 1);
            same(accumarray(warpArray(places{1}), values), accumarray(places{1}, values));
            same(accumarray(warpArray(places{1}), 1), accumarray(places{1}, 1));
        end
    end
end

function test_long_columns_that_are_already_in_order()
    rising = sort([randi(99, 9000, 1); -0; 0]);
    close_to_host({'[y{1:2}] = sort(x)', '[y{1:2}] = sort(x, "descend")', '[y{1:3}] = unique(x(:))'}, ...
                  {rising, flipud(rising)', [rising; NaN], [rising; 1]}, 0);
end

function test_many_short_columns()
    like_host({'y = filter([1, 2], 1, x)', 'y = conv2(x, [1, 2; 3, 4])', 'y = x(1, :) * x(2, :)'''}, {randi(9, 3, 70001)});
end

function test_a_median_too_wide_for_a_sorting_network()
    x = randn(1100, 1);
    same(movmedian(warpArray(x), 1031), arrayfun(@(k) median(x(max(k - 515, 1):min(k + 515, end))), (1:1100)'));
end
