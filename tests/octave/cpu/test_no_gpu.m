function tests = test_no_gpu()
    % These run on the CPU back end alone, with no stand-in driver.
    tests = localfunctions();
end

function test_the_doctor_finds_no_driver()
    output = in_new_octave('warpmex.doctor()', 'CUDA_VISIBLE_DEVICES=');
    assert(~isempty(regexp(output, 'GPU +PROBLEM +(no NVIDIA driver|the NVIDIA driver sees no GPU).*driver 525', 'once')));
end
