function tests = test_native_start()
    % Which class an Octave gets. Each test has a copy of the build, and a user's folder of its own.
    tests = localfunctions();
end

function code = asking()
    code = 'assert(sum(warpArray(1:3)), 6); device = warpmex.device(); found = warpmex.doctor(); found = found(end); ';
end

function [run, build, remove] = copy_of_the_build()
    [folder, remove] = new_folder();
    [copy, own] = deal(fullfile(folder, 'it''s a copy'), fileparts(fileparts(which('warpArray'))));
    copyfile(own, copy);
    build = fullfile(copy, '@warpArray', 'private', 'native', feval('__octave_config_info__', 'api_version'));
    start = [sprintf('rmpath("%s"); addpath("%s"); ', own, copy), asking()];
    run = @(code) in_new_octave([start, code], sprintf('WARPMEX_BACKEND=cpu XDG_DATA_HOME="%s"', folder));
end

function test_it_can_be_turned_off()
    in_new_octave([asking(), 'assert(~device.Native && found.Ok)'], 'WARPMEX_NATIVE=0');
end

function test_an_untested_octave_has_a_trial()
    [run, build, remove] = copy_of_the_build();
    fclose(fopen(fullfile(build, 'tested.txt'), 'w'));
    run('assert(device.Native); assert(numel(glob([getenv("XDG_DATA_HOME"), "/warpmex/native/*/passed"])), 1)');
end

function test_a_file_that_does_not_fit_leaves_the_m_class()
    [run, build, remove] = copy_of_the_build();
    fclose(fopen(fullfile(build, 'warp_native__.oct'), 'w'));
    check = 'assert(~device.Native && ~found.Ok); contains_text(found.Detail, "M class", "compile", "%s")';
    run(sprintf(check, 'failed'));
    fclose(fopen(fullfile(build, 'tested.txt'), 'w'));
    run(sprintf(check, 'trial'));
    unlink(fullfile(build, 'warp_native__.oct'));
    run(sprintf(check, 'none is built'));
end
