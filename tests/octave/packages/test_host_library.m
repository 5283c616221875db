function tests = test_host_library()
    % Functions of Octave and its packages that catch errors or ask for a class. `make sweep` tries them all.
    pkg('load', 'image', 'signal');
    tests = localfunctions();
end

function like_host_by_any_means(statements, values, ulps)
    warpmex.config('Fallback', 'quiet');
    like_host(statements, values, ulps);
end

function test_solvers()
    warpmex.config('Fallback', 'quiet');
    for solver = {@gmres, @bicgstab, @pcg, @cgs, @qmr, @tfqmr, @bicg}
        restart = cell(1, isequal(solver{1}, @gmres));
        [x, flag] = solver{1}(eye(2) + 1, warpArray([1; 2]), restart{:}, 1e-9, 2);
        near(x, [0; 1], 1e-9);
        assert(gather(flag), 0);
    end
end

function test_pictures()
    forms = {'y = isrgb(x)', 'y = isgray(x)', 'y = im2double(x)', 'y = im2uint8(x)', 'y = imcomplement(x)'};
    % The last three ask CLASS, which the M class cannot answer for its elements.
    like_host_by_any_means(forms(1:2 + 3 * is_native()), {uint8(randi(255, 4, 4, 3)), rand(4), single(rand(4, 4, 3))}, 1);
    like_host_by_any_means({'y = {imdilate(x, ones(3))}{1}', 'y = imerode(x, ones(3))'}, {magic(4) > 3, uint8(magic(4))}, 0);
end

function test_a_compiled_function_never_takes_bytes_for_doubles()
    like_host_by_any_means({'y = imreconstruct(x - 9, x)', 'y = intlut(x, uint8(255:-1:0))'}, {uint8(magic(5))}, 0);
    if is_native()
        raises('unsupported', @() builtin('imerode', warpArray(uint8(magic(4))), 1), 'compiled for host arrays');
    end
end

function test_functions_that_need_host_arrays_fall_back()
    like_host_by_any_means({'y = edge(x)', 'y = stdfilt(x)', 'y = rangefilt(x)', 'y = imregionalmax(x)', ...
                            'y = full(qtdecomp(x, 0.2))', 'y = ordfilt2(x, 2, ones(3))', 'y = entropyfilt(x)'}, ...
                           {uint8(magic(8) + 99), magic(8) / 64}, 0);
    like_host_by_any_means({'[y, ~] = butter(3, x(1))', 'y = fwht(x)', 'y = delaunay(x, x.^2)', 'y = fht(x)'}, ...
                           {[0.2, 0.5, 0.6, 0.9]}, 0);
    remove = write_function('primitive', 'function y = primitive(x), y = 2 * x; end');
    same(primitive(warpArray(1:2)), [2, 4]);
end

function answer = is_native()
    device = warpmex.device();
    answer = device.Native;
end

function test_an_imaginary_part_of_zero_is_lost_as_on_the_host()
    like_host_by_any_means({'y = max(idct(x))', 'y = max(xcorr2(x, [1; 2]))', 'y = isreal(upsample(complex(x), 2))', ...
                            'y = isreal(upsample(x + [0; 0; 0; 1i], 2))'}, {[-9; -7; 2; -4]}, 40);
    like_host_by_any_means({'y = isreal(freqz(x))', '[~, p] = residue(x, [1, 3, 2]); y = isreal(p)'}, {0.5}, 0);
    assert(iscomplex(warpArray(1i) * 1i));
end

function test_signals_and_statistics()
    like_host_by_any_means({'y = max(fftconv(x, [1, 1]))', 'y = rescale(x)', 'y = movstd(x, 3)', 'y = movvar(x, 3)', ...
                            'y = movprod(x, 3)'}, {[-5; 1; 2; 4], single([-5; 1; 2; 4])}, 4);
    same(fftconv(warpArray([-5, 1, 2]), [1, 1]), [-5, -4, 3, 2]);
end

function test_a_search_that_needs_a_real_sign_ends()
    warning('off', 'Octave:shadowed-function', 'local');
    pkg('load', 'statistics');
    unloading = onCleanup(@() pkg('unload', 'statistics'));
    like_host_by_any_means({'y = evfit(x)'}, {[2 + 1.6i, 3 + 1.1i]}, 1e6);
end

function test_distributions_outside_their_support()
    warning('off', 'Octave:shadowed-function', 'local');
    pkg('load', 'statistics');
    unloading = onCleanup(@() pkg('unload', 'statistics'));
    like_host_by_any_means({'y = gevpdf(x, 0.5, 1, 0)', 'y = cdf("gev", x, 0.5, 1, 0)', 'y = gevinv(x, 0.5, 1, 0)', ...
                            'y = gevlike([0.5, 1, 0], x)', 'y = raylinv(x, 2)'}, {[-5; -1; 0.3; 2]}, 4);
end
