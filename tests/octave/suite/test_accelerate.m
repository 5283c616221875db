function tests = test_accelerate()
    tests = localfunctions();
end

function facts = follows(f, calls, count, ulps)
    % Checks that the accelerated F gives what F gives, for each list of arguments, even after later calls.
    g = warpmex.accelerate(f);
    [actual, expected] = deal(cell(numel(calls), count));
    for k = 1:numel(calls)
        warpmex.seed(k);
        [actual{k, :}] = g(calls{k}{:});
        warpmex.seed(k);
        [expected{k, :}] = f(calls{k}{:});
    end
    for k = 1:numel(actual)
        assert(class(actual{k}), class(expected{k}));
        same(actual{k}, gather(expected{k}), ulps, func2str(f));
    end
    facts = warpmex.explain(g);
end

function calls = arrays(count, varargin)
    calls = arrayfun(@(~) {warpArray(rand(varargin{:}))}, 1:count, 'UniformOutput', false);
end

function calls = with_numbers(numbers, varargin)
    calls = arrayfun(@(number) {warpArray(rand(varargin{:})), number}, numbers, 'UniformOutput', false);
end

function u = diffused(u, rate)
    u(2:end - 1) = u(2:end - 1) + rate * (u(1:end - 2) + u(3:end) - 2 * u(2:end - 1));
    u(1) = u(2) * rate;
end

function test_a_changing_number_needs_no_new_plan()
    facts = follows(@diffused, with_numbers([0.1, 0.1, 0.25, -0.5, 0.3, 0.1], 40, 1), 1, 0);
    assert([facts.Recordings, facts.Replays, facts.Guards], [1, 5, 0]);
    follows(@(x, t) deal(x * sin(t), 2 * t, 7, size(x)), with_numbers([0.5, 1.5, 2.5, 3, 4], 5, 'single'), 4, 2);
end

function test_a_loop_feeds_results_back()
    [g, u] = deal(warpmex.accelerate(@diffused), rand(50, 1));
    G = warpArray(u);
    bytes = counter('LiveBytes');
    for k = 1:30
        [u, G] = deal(diffused(u, 0.25 + mod(k, 2) / 8), g(G, 0.25 + mod(k, 2) / 8));
    end
    same(G, u);
    clear g;
    assert(counter('LiveBytes'), bytes);
end

function [x, total] = normalised(x)
    total = sum(x(:));
    x = (x - mean(x(:))) / total + x(3) * norm(x(:)) - max(x(:)) / std(x(:));
end

function test_single_numbers_stay_on_the_device()
    facts = follows(@normalised, arrays(5, 9, 4), 2, 4);
    assert([facts.Recordings, facts.Replays], [1, 4]);
    [g, x] = deal(warpmex.accelerate(@(x) x / sum(x) + x(2)), warpArray(rand(9, 1)));
    g(x);
    assert(growth('DownloadedBytes', @() g(x)), 0);
end

function test_libraries_sorts_and_random_numbers()
    [W, order] = deal(warpArray(rand(6)), warpArray([3, 1, 2, 6, 5, 4]));
    forms = {@(x) tanh(W * x) * (2 * W)', @(x) ifft2(fft2(x) .* fft2(W)), @(x) sort(x, 2) + cumsum(x), @(x) x(order, :), ...
             @(x) x + randn(6, 'like', x) + rand(1, 6, 'like', x), @(x) conv2(x, [1, 2; 3, 4]), @(x) x, @(x) W, ...
             @(x) x(warpArray.randperm(36)), @(x) accumarray(ceil(3 * x(:)), x(:), [3, 1])};
    for f = forms
        facts = follows(f{1}, arrays(5, 6), 1, 0);
        assert(isequal([facts.Recordings, facts.Replays], [1, 4]), func2str(f{1}));
    end
    g = warpmex.accelerate(@() warpArray.rand(1, 3));
    assert(numel(unique(gather([g(), g(), g(), g()]))), 12);
end

function y = branching(x, limit)
    y = -x;
    if max(x) > limit
        y = x + 1;
    end
end

function y = by_case(x, mode)
    switch mode
        case 1
            y = x + 1;
        case 2
            y = x * 2;
        otherwise
            y = x;
    end
end

function y = by_class(x, number)
    y = x * number * (1 + strcmp(class(number), 'double'));
end

function test_no_decision_is_stale()
    facts = follows(@branching, with_numbers([0.1, 1.5, 0.2, 2.5, 1.7, 0.01, 0.02], 50, 1), 1, 0);
    assert([facts.Recordings, facts.Guards], [2, 1]);
    contains_text(facts.Reason, 'guarded');
    follows(@by_case, with_numbers([3, 4, 1, 2, 3, 1], 3), 1, 0);
    follows(@by_class, with_numbers([0.5, 1.5, 0.5], 3), 1, 0);
    follows(@(x, k) x(k:end) + x(k), with_numbers([1, 2, 3, 2, 1], 1, 5), 1, 0);
    follows(@(x, n) repmat(x, n, 1) * sqrt(2 - n), with_numbers([1, 2, 3, 1], 1, 2), 1, 0);
    follows(@(x, t) x * sqrt(t), with_numbers([1.5, 2.5, 0.5, -3.5, 1.5], 1, 2), 1, 0);
    follows(@(x) x(x > 0.5), arrays(12, 6, 1), 1, 0);
    follows(@(x) inv(x + eye(3)), arrays(4, 3), 1, 0);
    x = warpArray(1:3);
    follows(@(a, b) a - 2 * b, {{x, x}, {x, x + 1}, {x, [4, 5, 6]}, {x, [7, 8, 9]}, ...
                                {x, [0, 1, 0]}, {x, 'abc'}, {x, 'abd'}}, 1, 0);
end

function y = by_hidden_case(x, number)
    y = by_case(x, 2 * number) + (number > 1 && isa(number, 'double'));
end

function test_a_number_on_the_device_acts_as_the_hosts()
    follows(@(x, t) by_case(x, 2 * t), with_numbers([0.25, 0.5, 1, 0.25], 3), 1, 0);
    follows(@by_hidden_case, with_numbers([0.25, 1.25, 0.5], 3), 1, 0);
    follows(@(x, t) x + (t > 1 && strcmp(class(t), 'double')), with_numbers([0.5, 0.25, 1.5, 2.5], 3), 1, 0);
    follows(@(x, t) x + isreal(t * 1i), with_numbers([0.5, 1.5, 0, 2.5], 3), 1, 0);
    follows(@(x, t) x + angle(t), with_numbers([0.5, 1.5, NaN], 2), 1, 0);
    follows(@(x, t) x + diag([1, 1 + t]) * (1 / t), with_numbers([0.5, 1.5, 0], 2), 1, 0);
    follows(@(x, t) x + eye(2) / t, with_numbers([0.5, 1.5, 0], 2), 1, 0);
    follows(@(x, t) x * ceil(log(t) / log(10)), with_numbers([1.5, 10.^(1:15), 10.^-(1:15)], 2), 1, 0);
    follows(@(z) z(1) < 0, {{warpArray([1i, 1i])}, {warpArray([2i, 1i])}, {warpArray([-1, 1i])}}, 1, 0);
    follows(@(x, t) x * det([t, 1; 2, 3]), with_numbers([0.5, 1.5, 2.5], 3), 1, 16);
    facts = follows(@(x, t) x * exp(-t) * 2^t + floor(t), with_numbers([0.5, 1.5, 2.5], 3), 1, 8);
    assert([facts.Recordings, facts.Replays], [1, 2]);
end

function test_a_number_that_turns_complex_is_noticed_by_its_type_alone()
    for f = {@(x, t) x + isreal(sqrt(t)), @(x, t) x + iscomplex(log(t)), @(x, t) x + isreal(acos(t)), ...
             @(x, t) x + isreal(t^0.5), @(x, t) x + isreal(sqrt(sum(x * t))), @(x, t) x + isreal(x * sqrt(t)), ...
             @(x, t) x + sizeof(sqrt(t)), @(x, t) x + isreal(cast(x, 'like', x * sqrt(t))), ...
             @(x, t) x + isreal(zeros(1, 'like', x * sqrt(t)))}
        follows(f{1}, with_numbers([0.5, 0.25, 0.75, -4.5, 0.125], 3, 1), 1, 0);
    end
end

function announce(x)
    fprintf('%d;', numel(x));
end

function test_a_function_with_no_result_keeps_its_effect()
    [g, x] = deal(warpmex.accelerate(@announce), warpArray(1:3));
    assert(evalc('g(x); g(x); g(x);'), '3;3;3;');
end

function y = with_scratch(x)
    scratch = warpmex.wait(ones(size(x), 'like', x) + 1);
    y = warpmex.wait(x .* scratch);
    scratch(1) = 9;
    y = y + scratch;
end

function test_what_is_computed_once_is_right_at_each_use()
    follows(@with_scratch, arrays(3, 8, 1), 1, 0);
    X = warpArray(rand(30, 4));
    facts = follows(@(c) sum(X.^2) + c, arrays(3, 1, 4), 1, 0);
    assert(facts.Launches, 1);
end

function test_errors_are_still_raised()
    g = warpmex.accelerate(@(x, k) sqrt(x(k)));
    [x, k] = deal(warpArray([4, 9, 16]), warpArray([3, 1]));
    for turn = 1:4
        same(g(x, k), [4, 2]);
    end
    raises('domain', @() g(x - 5, k), 'sqrt', 'element 2');
    raises('index', @() g(x, k + 1), '4');
    same(g(x, k - [1, 0]), [3, 2]);
    raises('size', @() feval(warpmex.accelerate(@plus), x, k));
    raises('argument', @() warpmex.accelerate('sin'));
    raises('type', @() warpmex.explain(@sin));
end

function test_what_cannot_be_replayed_just_runs()
    warpmex.config('Fallback', 'quiet');
    cases = {@(x) x + rand(), 'random numbers on the host'
             @(x) warpArray(gather(x) + 1), 'whole array'
             @(x) x + gather(x(1)), 'keeps changing'};
    for k = 1:size(cases, 1)
        g = warpmex.accelerate(cases{k, 1});
        for call = arrays(14, 100, 1)
            state = rand('state');
            actual = g(call{1}{:});
            rand('state', state);
            same(actual, gather(cases{k, 1}(call{1}{:})));
        end
        contains_text(evalc('warpmex.explain(g)'), cases{k, 2});
    end
    x = warpArray(1:3);
    facts = follows(@(x, f) f(x), {{x, @sin}, {x, @cos}}, 1, 0);
    contains_text(facts.Reason, 'function_handle');
end

function state = advanced(state, settings)
    state.fields = {state.fields{2}, state.fields{1} * settings(2).gain};
    state.time = state.time + settings(1).gain;
    state.name = [settings.label];
end

function test_structs_and_cells()
    g = warpmex.accelerate(@advanced);
    settings = struct('gain', {0.5, 1.5}, 'label', {'caf', char([195, 169])});
    [actual, expected] = deal(struct('fields', {{warpArray([1, 2]), warpArray([3, 4])}}, 'time', 0.25, 'name', ''));
    for k = 1:6
        [actual, expected] = deal(g(actual, settings), advanced(expected, settings));
    end
    assert({actual.name, actual.time}, {expected.name, expected.time});
    cellfun(@(a, b) same(a, gather(b)), actual.fields, expected.fields);
    assert(getfield(warpmex.explain(g), 'Replays'), 4);
end

function test_plans_are_bounded_and_outlive_their_arrays()
    inner = warpmex.accelerate(@(x) x + 1);
    g = warpmex.accelerate(@(x) 2 * inner(x));
    for count = [0:20, 20, 0]
        same(g(warpArray(1:count)), 2 * (1:count) + 2);
    end
    assert(getfield(warpmex.explain(g), 'Plans'), 16);
    warpmex.release();
    same(g(warpArray(1:3)), [4, 6, 8]);
end
