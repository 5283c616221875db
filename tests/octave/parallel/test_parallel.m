function tests = test_parallel()
    % These need Octave's parallel package.
    tests = localfunctions();
end

function test_the_parallel_example()
    pictures = {rand(40, 30), magic(16), rand(9, 50)};
    assert(orientation_maps(pictures, 2), cellfun(@orientation_map, pictures, 'UniformOutput', false));
end
