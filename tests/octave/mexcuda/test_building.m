function tests = test_building()
    % warpmex.mexcuda's arguments and errors, with the real nvcc.
    tests = localfunctions();
end

function text = gateway(body)
    text = sprintf('#include "mex.h"\nvoid mexFunction(int, mxArray *out[], int, const mxArray *in[]) {\n%s\n}\n', body);
end

function test_several_files_and_no_shell()
    windows_text = @(text) [char([239, 187, 191]), strrep(text, char(10), char([13, 10]))];
    body = ['out[0] = mxCreateCellMatrix(1, 3); mxSetCell(out[0], 0, mxCreateString(TEXT));', ...
            'mxSetCell(out[0], 1, mxCreateDoubleScalar(in_c() + in_cpp() + FROM_HEADER + FROM_FLAGS));', ...
            'mxArray *z = mxCreateDoubleMatrix(1, 9000, mxCOMPLEX); mxSetCell(out[0], 2, z);', ...
            'for (int k = 0; k < 9000; k++) mxGetComplexDoubles(z)[k].imag = k + 1; // caf', char(233)];
    [folder, remove] = new_folder('$(touch a) `touch b`.cu', windows_text(['#include <parts.h>', char(10), gateway(body)]), ...
                                  'parts.h', sprintf('extern "C" int in_c();\nint in_cpp();\n#define FROM_HEADER 100\n'), ...
                                  'one.c', sprintf('#include "gpu/mxGPUArray.h"\nint in_c() { return mxInitGPU() + 1; }\n'), ...
                                  'two.cpp', sprintf('#include <cuda_runtime.h>\nint in_cpp() { return 10; }\n'));
    warpmex.mexcuda('-silent', '-c', '-outdir', folder, [folder, '/two.cpp']);
    text = '$(touch c); `x` \\ a,b ''%s''';
    flags = 'NVCCFLAGS="$NVCCFLAGS -gencode=arch=compute_30,code=sm_30 -Xcompiler -DFROM_FLAGS=1000,-Wall --use_fast_math"';
    built = built_mex([folder, '/$*.cu'], {[folder, '/one.c'], [folder, '/two.o']}, ['-I"', folder, '"'], '-R2018a', ...
                      ['-DTEXT="', text, '"'], '-output', 'joined', '-g', '-G', '-lcudart', '-lmwgpu', '-lm', flags);
    assert(joined(), {strrep(text, '\\', '\'), 1111, (1:9000) * 1i});
end

function test_building_again_replaces_the_loaded_file()
    [folder, remove] = new_folder('twice.cpp', gateway('out[0] = mxCreateDoubleScalar(VALUE);'));
    first = built_mex([folder, '/twice.cpp'], '-DVALUE=1');
    assert(twice(), 1);
    second = built_mex([folder, '/twice.cpp'], '-DVALUE=2', '-largeArrayDims', '-outdir', fileparts(which('twice')));
    assert(twice(), 2);
end

function test_a_file_that_also_serves_old_matlabs()
    older = sprintf(['#include "mex.h"\n', ...
                     '#if !defined MWSIZE_MAX || MX_API_VER < 0x07030000 || MX_TARGET_API_VER != 0x07300000\n', ...
                     'typedef int mwSize, mwIndex;\n#endif\n']);
    body = 'out[0] = mxCreateString(mxArrayToUTF8String(in[0])); out[1] = mxCreateDoubleScalar(MWSINDEX_MIN + mxMAXNAM);';
    [folder, remove] = new_folder('older.cpp', [older, gateway(body)]);
    built = built_mex([folder, '/older.cpp'], '-output', 'limits');
    [text, number] = limits(char([99, 195, 169]));
    assert({text, number}, {char([99, 195, 169]), 65 - 2^48});
end

function test_an_old_build_script()
    older = sprintf(['#include <thrust/complex.h>\n#include <cuda_profiler_api.h>\n#include "mex.h"\n#ifdef mex_h\n', ...
                     'EXTERN_C bool utIsInterruptPending();\nlong standard();\n#endif\n', ...
                     '__global__ void kernel(creal32_T *) {}\n']);
    body = ['if (in && !out) cudaThreadSynchronize(), cudaThreadExit();', ...
            'out[0] = mxCreateDoubleScalar(utIsInterruptPending() + __cplusplus / 100 * 10000 + standard() / 100);'];
    [folder, remove] = new_folder('aged.cu', [older, gateway(body)], ...
                                  'part.cpp', sprintf('long standard() { return __cplusplus; }\n'));
    files = {[folder, '/aged.cu'], [folder, '/part.cpp'], '-cxx', '-lut', '-lmwblas', '-lmat', '-l"m"', '-lcublas_device'};
    flags = ['CXXFLAGS=--compiler-options=-ansi,-fPIC -std=c++11 --use_fast_math ', ...
             '-gencode=arch=compute_75,code=\\\"sm_75,compute_75\\\"'];
    contains_text(evalc('built = built_mex(files{:}, flags, ''-f'', ''mex_CUDA_glnxa64.xml'');'), 'glnxa64.xml'' is not read');
    assert(aged(), 20172011);
    built = built_mex(files{:}, '-output', 'newer', 'NVCCFLAGS=-std c++20');
    assert(newer(), 20202020);
end

function test_mex_hands_over_cuda_files()
    [folder, remove] = new_folder('handed.cu', gateway('out[0] = mxCreateDoubleScalar(3);'));
    setenv('MEX_FOLDER', folder);
    code = 'cd(getenv("MEX_FOLDER")); warpmex.compat("full"); mex -setup C++; assert(mex("-lcuda", "handed.cu"), 0)';
    contains_text(in_new_octave(code, 'WARPMEX_BACKEND=cpu'), 'nothing to set up', 'Built ');
    assert(isfile([folder, '/handed.', mexext()]));
end

function test_kernels_that_launch_kernels_and_ptx()
    kernels = sprintf('__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n');
    [folder, remove] = new_folder('nested.cu', [kernels, gateway('parent<<<1, 1>>>();')], ...
                                  'plain.cu', sprintf('#include "tmwtypes.h"\n__global__ void plain(real32_T *x) { *x = 1; }\n'));
    warpmex.compat('on');
    restore = onCleanup(@() warpmex.compat('off'));
    contains_text(evalc('mexcuda(''-dynamic'', ''-v'', ''-outdir'', folder, [folder, ''/nested.cu''])'), '-dlink', 'Built ');
    assert(isfile([folder, '/nested.', mexext()]));
    contains_text(evalc('mexcuda -setup C++'), 'nothing to set up');
    mexcuda('-ptx', '-silent', [folder, '/plain.cu'], '-outdir', folder);
    contains_text(fileread([folder, '/plain.ptx']), '.entry _Z5plainPf');
end

function test_with_no_card_it_builds_for_the_usual_ones()
    [folder, remove] = new_folder('usual.cu', ['__global__ void kernel() {}', char(10), gateway('kernel<<<1, 1>>>();')]);
    setenv('MEX_FOLDER', folder);
    code = 'cd(getenv("MEX_FOLDER")); warpmex.mexcuda("usual.cu", "-v"); raises("needsGpu", @() usual())';
    log = in_new_octave(code, 'WARPMEX_BACKEND=cpu');
    contains_text(log, 'code=sm_75', 'code=sm_90', 'code=sm_120', 'code=compute_120');
end

function test_errors_have_their_file_and_line()
    [folder, remove] = new_folder('device.cu', sprintf('\n__global__ void kernel() { missing(); }\n'), ...
                                  'header.cu', sprintf('#include "absent.h"\n'), 'host error.c', sprintf('\n\nint x = ;\n'), ...
                                  'unlinked.cpp', gateway('void elsewhere(); elsewhere();'), 'empty.c', '', ...
                                  'wide.cu', char([255, 254, 47, 0]), 'notes.txt', '', 'bound.cu', 'texture<float, 2> t;');
    build = @(name, varargin) @() no_output(@() warpmex.mexcuda([folder, '/', name], '-outdir', folder, varargin{:}));
    raises('compile', build('device.cu'), 'in device.cu, line 2', '"missing"', '{ missing(); }', 'lastlog');
    contains_text(warpmex.lastlog(), 'nvcc', '1 error detected');
    raises('compile', build('header.cu'), 'in header.cu, line 1', 'absent.h');
    raises('compile', build('host error.c'), 'in host error.c, line 3', 'int x = ;');
    raises('compile', build('unlinked.cpp'), 'undefined reference', 'elsewhere');
    raises('compile', build('empty.c'), 'no file defines void mexFunction');
    raises('compile', build('wide.cu'), 'UTF-16');
    raises('compile', build('bound.cu'), 'texture objects');
    raises('compile', build('device.cu', '-ptx', 'NVCCFLAGS=--no-such-flag'), '--no-such-flag');
    raises('argument', build('absent.cu'), 'there is no file');
    raises('argument', build('notes.txt'), '.cu, .cpp');
    raises('argument', build('empty.c', '-fast'), '-fast');
    raises('argument', build('empty.c', '-output'), 'needs a value');
    raises('argument', build('empty.c', 'FLAGS=-O3'), 'FLAGS');
    raises('argument', build('empty.c', 'NVCCFLAGS=--keep-dir=`pwd`'), 'shell');
    raises('argument', build('empty.c', 3), 'text');
    raises('unsupported', build('empty.c', '-compatibleArrayDims'));
    assert(isempty(glob([folder, '/*.', mexext()])));
end

function test_the_doctor_says_what_is_missing()
    says = @(settings) regexp(in_new_octave('warpmex.doctor()', settings), '^mexcuda [^\n]*', 'match', 'once', 'lineanchors');
    contains_text(says(''), 'nvcc 13');
    [folder, remove] = new_folder('nvcc', sprintf('#!/bin/sh\necho "release 12.4, V12.4.1 sm_50 sm_90"\n'));
    system(['chmod +x "', folder, '/nvcc"']);
    contains_text(says(['MW_NVCC_PATH="', folder, '"']), 'nvcc 12.4');
    if ~isempty(getenv('EMULATOR_HEADER'))
        contains_text(says('EMULATOR_DRIVER=12040'), 'too new for the driver', 'CUDA 12');
    end
end

function test_kernels_find_nvidias_headers()
    headers = {'cuda_fp16.h', 'cuComplex.h', 'cooperative_groups.h', 'math_constants.h', 'cub/block/block_reduce.cuh', ...
               'cuda/std/complex'};
    source = [sprintf('#include <%s>\n', headers{:}), '__global__ void every(float* x) {', ...
              '  using Sum = cub::BlockReduce<float, 32>; __shared__ Sum::TempStorage room;', ...
              '  x[cooperative_groups::this_thread_block().thread_rank()] = Sum(room).Sum(__half2float(__float2half(x[0])) +', ...
              '    cuCabsf(make_cuFloatComplex(CUDART_PI_F, 1)) + abs(cuda::std::complex<float>(x[1], 2))); }'];
    setenv('TEST_SOURCE', source);
    in_new_octave('k = warpmex.kernel(getenv("TEST_SOURCE"));', ...
                  'env -u WARPMEX_CUDA_LIBS -u LD_LIBRARY_PATH WARPMEX_BACKEND=cpu');
end
