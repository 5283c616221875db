function tests = test_morphology()
    tests = localfunctions();
end

function y = least_neighbours(x, mask)
    reach = (rows(mask) - 1) / 2;
    [padded, y] = deal(cast(Inf(size(x) + 2 * reach), class(x)), cast(Inf(size(x)), class(x)));
    padded(reach + (1:rows(x)), reach + (1:columns(x))) = x;
    [down, across] = find(mask);
    for k = 1:numel(down)
        y = min(y, padded(down(k) - 1 + (1:rows(x)), across(k) - 1 + (1:columns(x))));
    end
end

function test_masks_with_runs_of_many_lengths()
    disk = (-6:6).^2 + (-6:6)'.^2 <= 36;
    for mask = {disk, rand(13) > 0.6, true(9)}
        for x = {randn(31, 17), int16(99 * randn(31, 17))}
            same(imerode(warpArray(x{1}), mask{1}), least_neighbours(x{1}, mask{1}));
            same(imdilate(warpArray(x{1}), mask{1}), -least_neighbours(-x{1}, rot90(mask{1}, 2)));
        end
    end
end
