function tests = test_compile()
    % This needs mkoctfile.
    tests = localfunctions();
end

function test_the_doctor_compiles_a_native_value()
    [folder, remove] = new_folder();
    [copy, own] = deal(fullfile(folder, 'a copy'), fileparts(fileparts(which('warpArray'))));
    copyfile(own, copy);
    cellfun(@unlink, glob(fullfile(copy, '@warpArray', 'private', 'native', '*', '*.oct')));
    start = sprintf('rmpath("%s"); addpath("%s"); device = warpmex.device(); ', own, copy);
    run = @(code) in_new_octave([start, code], sprintf('XDG_DATA_HOME="%s"', folder));
    contains_text(run('assert(~device.Native); warpmex.doctor("compile")'), 'next start');
    run('assert(device.Native); same(warpArray(1:3) + 1, 2:4)');
end
