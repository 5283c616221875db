function tests = test_fourier()
    tests = localfunctions();
end

function transforms_like_host(functions, x)
    for f = functions
        expected = f{1}(x);
        near(f{1}(warpArray(x)), expected, 40 * eps(max([abs(expected(:)); 0])));
    end
end

function test_any_length_and_dimension()
    along = {@fft, @ifft, @(x) fft(x, [], 2), @(x) ifft(x, [], ndims(x)), @(x) fft(x, 5), @(x) ifft(x, 40, 2)};
    pages = {@fft2, @ifft2, @fftn, @ifftn, @(x) fftn(x, size(x) + 1)};
    for shape = {[1, 16], [127, 2], [12, 35], [6, 5, 7], [2, 3, 2, 3, 4]}
        transforms_like_host([along, pages], complex(randn(shape{1}), randn(shape{1})));
    end
    transforms_like_host([along, pages, {@(x) fft2(x, 7, 12)}], randn(9, 10, 'single'));
    transforms_like_host([pages, {@(x) ifftn(fftn(x)), @(x) ifft2(2 * fft2(x))}], randn(262, 3, 2));
    % Rows too long to be transformed where they lie.
    transforms_like_host({@(x) fft(x, [], 2)}, complex(randn(2, 4100, 'single'), 1));
    transforms_like_host({@fft}, uint8(magic(4)));
end

function test_the_input_is_left_alone()
    z = complex(randn(8), 1);
    G = warpArray(z);
    near(ifft2(fft2(G)), z, 1e-14);
    same(G, z);
end

function test_edges()
    same(fft(warpArray(zeros(0, 3))), complex(zeros(0, 3)));
    same(fft(warpArray(5)), complex(5));
    raises('argument', @() fft(warpArray(1:4), -1));
    raises('argument', @() fft(warpArray(1:4), [], 0));
    raises('size', @() fftn(warpArray(1:4), [1, 2, 3]));
end

function test_a_symmetric_spectrum_has_a_real_inverse()
    x = [-5, 1, 2];
    G = warpArray(x);
    same(ifft(fft(G)) > 0, [false, true, true]);
    assert(max(ifft(fft(G, 4) .* fft([1, 1], 4))), 3, 1e-14);
    x = randn(6, 5, 2);
    for spectrum = {fft2(warpArray(x)), warpArray(gather(fft2(warpArray(x))))}
        y = ifft2(spectrum{1});
        assert(isreal(y));
        near(y, x, 1e-14);
    end
    y = ifftn(fftn(warpArray(single(x))) + 1e-7i, 'symmetric');
    assert(isreal(y));
    near(y, single(x), 1e-5);
end
