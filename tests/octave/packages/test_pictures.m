function tests = test_pictures()
    % The functions that Octave has in its packages, against those.
    warning('off', 'Octave:shadowed-function');
    pkg('load', 'image', 'signal', 'statistics');
    tests = localfunctions();
end

function values = pictures()
    values = {rand(9, 12), single(rand(11, 7, 3)), uint8(randi(255, 8, 9, 3)), uint16(randi(65535, 7, 7))};
end

function test_borders_and_filters()
    close_to_host({'y = padarray(x, [2, 15], "symmetric")', 'y = padarray(x, [1, 0, 1], 7, "post")', ...
                   'y = padarray(x, 20, "circular", "pre")', 'y = padarray(x, [3, 2], "reflect")', ...
                   'y = padarray(x, [2, 2], "replicate")'}, pictures(), 0);
    close_to_host({'y = imfilter(x, magic(3) / 47)', 'y = imfilter(x, magic(4) / 137, "replicate")', ...
                   'y = imfilter(x, [1, 2] / 3.1, "conv", 0.5)', 'y = imfilter(x, magic(3) / 47, "full")', ...
                   'y = imfilter(x, magic(3) / 47, "circular", "conv")'}, pictures(), 32);
    for x = pictures()
        expected = imfilter(x{1}, fspecial('gaussian', 7, 1.3), 'replicate');
        near(imgaussfilt(warpArray(x{1}), 1.3), expected, 1e-6);
    end
end

function test_medians_and_morphology()
    grey = {rand(12, 13), uint8(randi(255, 11, 14)), single(randi(4, 11, 11))};
    close_to_host({'y = medfilt2(x)', 'y = medfilt2(x, [5, 5], "symmetric")', 'y = medfilt2(x, [2, 3])', ...
                   'y = medfilt2(x, [9, 8], "replicate")', 'y = medfilt2(x, [7, 7])', ...
                   'y = medfilt2(x, logical([0, 1, 1; 1, 0, 0; 1, 1, 0]), 1)', 'y = medfilt2(x > 0.5)'}, grey, 0);
    close_to_host({'y = medfilt2(x, [17, 16], "replicate")'}, {rand(18, 19), uint8(255 * rand(18, 19))}, 0);
    close_to_host({'y = medfilt2(x, [33, 32], "replicate")'}, {rand(34, 35), uint8(255 * rand(34, 35))}, 0);
    close_to_host({'y = imdilate(x, ones(3))', 'y = imerode(x, ones(2, 5))', 'y = imdilate(x, ones(4, 1))', ...
                   'y = imerode(x, [0, 1, 0; 1, 1, 1; 0, 0, 1])', 'y = imdilate(x, [1, 0, 0; 1, 1, 1; 0, 0, 0])', ...
                   'y = imdilate(x, [1, 0; 1, 1])', 'y = imerode(x, [1, 0, 1, 1])'}, ...
                  [grey, {rand(9, 8, 2) > 0.6}], 0);
    close_to_host({'y = imdilate(x, ones(31, 1))'}, {uint8(randi(255, 70, 5))}, 0);
end

function test_geometry()
    % Sums that end near a half may round either way.
    close_to_host({'y = imresize(x, 2)', 'y = imresize(x, 0.4)', 'y = imresize(x, [5, 20], "bilinear")', ...
                   'y = imresize(x, 1.7, "nearest")', 'y = imresize(x, [NaN, 4], "bicubic", "Antialiasing", false)', ...
                   'y = imrotate(x, 31)', 'y = imrotate(x, -70, "bilinear", "crop")', 'y = imrotate(x, 200, "bicubic")', ...
                   'y = imrotate(x, 13, "bilinear", "loose", 1)'}, pictures(), 1000);
    close_to_host({'y = imrotate(x, 90)', 'y = imrotate(x, 180, "bilinear", "crop")', 'y = imrotate(x, -90)', ...
                   'y = imresize(x, 1)'}, pictures(), 0);
end

function test_classes_and_colours()
    close_to_host({'y = im2double(x)', 'y = im2single(x)', 'y = mat2gray(x)', 'y = mat2gray(x, [200, 0.5])'}, ...
                  [pictures(), {int16([-32768, 5]), [true, false]}], 2);
    close_to_host({'y = rgb2gray(x)'}, {rand(3, 2, 3), single(rand(3, 2, 3)), uint8(randi(255, 9, 9, 3))}, 2);
end

function test_signals_and_statistics()
    close_to_host({'[y{1:2}] = xcorr(x)', 'y = xcorr(x, x.^2, 3, "unbiased")', 'y = xcorr(x, [1, 2, 4])', ...
                   'y = xcorr(x, 200, "biased")', 'y = xcorr(x, 1 - x, "coeff")', 'y = hilbert(real(x))', ...
                   'y = hilbert(real(x), 16)'}, {randn(1, 9), randn(1, 101), randn(130, 1) + 1i}, 256);
    close_to_host({'y = normcdf(x, 1, 2)', 'y = normpdf(x)', 'y = norminv(abs(x) / 9, 1, 3)', 'y = pdist2(x, x + 1)', ...
                   'y = pdist2(x, -x, "cosine")'}, ...
                  {randn(4, 3), single(randn(2, 20))}, 256);
end

function test_other_forms_are_the_packages_own()
    warpmex.config('Fallback', 'quiet');
    close_to_host({'y = xcorr(x)', 'y = imdilate(x, strel("diamond", 1))', 'y = pdist2(x, x, "emd")', ...
                   'y = rgb2gray(x(:, 1:3))', 'y = imfilter(x, ones(2), "full")'}, {rand(5, 4)}, 64);
end
