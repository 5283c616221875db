function mexcuda(varargin)
    % WARPMEX.MEXCUDA  Builds a CUDA MEX file, with a guard that turns its CUDA failures into errors.
    %   WARPMEX.MEXCUDA(FILE, ..., OPTION, ...) takes .cu, .cpp and .c files, and built .o, .a and .so
    %   files. The code may use gpu/mxGPUArray.h on warpArrays. It is built for the card in use, or
    %   for the usual cards if there is none. The options are MATLAB's:
    %     -IFOLDER, -DNAME=VALUE, -UNAME, -LFOLDER, -lNAME
    %     -output NAME, -outdir FOLDER    by default, the first file's name in the current folder
    %     -R2018a                         interleaved complex; -R2017b and -largeArrayDims are the default
    %     -g, -G, -O                      debug the host's code, debug the kernels, optimise all the same
    %     -dynamic                        lets kernels launch kernels, and call functions in other files
    %     -c, -ptx                        makes only an object file, or PTX, of each source
    %     -v, -silent                     shows each command, or nothing
    %     NVCCFLAGS=..., CXXFLAGS=..., CFLAGS=..., LDFLAGS=..., LINKLIBS=...    add flags
    %     -f FILE                         is passed over, with a note: it holds MATLAB's own settings
    %     CXX=..., CC=...                 choose the compilers
    %   It needs g++, the host's mex.h, and nvcc, which WARPMEX.FETCH('mexcuda') gets.
    %
    %   Example:
    %     if exist('add.cu', 'file')
    %         warpmex.mexcuda('add.cu', 'NVCCFLAGS=--use_fast_math');
    %     end
    %
    %   See also warpmex.doctor, warpmex.lastlog, warpmex.kernel.
    words = {};
    for k = 1:nargin
        if iscellstr(varargin{k}) || isstring(varargin{k})
            words = [words, reshape(cellstr(varargin{k}), 1, [])];
        else
            words{end + 1} = varargin{k};
        end
    end
    if any(strcmp(words, '-setup'))
        fprintf('There is nothing to set up. warpmex.doctor() shows the compilers.\n');
        return
    end
    made = invoke__(warpArray(), 'mexcuda', matlabroot(), version(), mexext(), words{:});
    [~, name, extension] = fileparts(made{1});
    if strcmp(extension, ['.', mexext()])
        % The host would go on calling the file that it has loaded.
        clear(name);
        rehash();
    end
end
