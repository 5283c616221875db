function folder = fetch(what)
    % WARPMEX.FETCH  Downloads NVIDIA's run-time libraries for this user, with no root.
    %   WARPMEX.FETCH() gets the compiler, NVRTC, which the GPU cannot be used without, and the
    %   headers that kernels may include (100 MB in all).
    %   WARPMEX.FETCH('all') also gets cuBLAS, cuFFT, cuSOLVER, cuSPARSE and cuRAND (1.6 GB).
    %   WARPMEX.FETCH('mexcuda') also gets nvcc 13 and its headers, for WARPMEX.MEXCUDA (100 MB).
    %   FOLDER = WARPMEX.FETCH('where') only says where they go; delete that folder to remove them.
    %   It runs Python's pip, and the libraries are under NVIDIA's own licence.
    %
    %   Example:
    %     folder = warpmex.fetch('where')
    %
    %   See also warpmex.doctor.
    if nargin < 1
        what = 'compiler';
    elseif ~(ischar(what) || (isstring(what) && isscalar(what))) || ~any(strcmp(what, {'compiler', 'all', 'mexcuda', 'where'}))
        error('warpmex:argument', 'fetch: the argument is ''compiler'', ''all'', ''mexcuda'' or ''where''.');
    end
    root = invoke__(warpArray(), 'fetchedFolder');
    if nargout > 0 || strcmp(what, 'where')
        folder = root;
    end
    if ~strcmp(what, 'where')
        install(fullfile(root, 'compiler'), ...
                'nvidia-cuda-nvrtc-cu12==12.9.86 nvidia-cuda-runtime-cu12==12.9.79 nvidia-cuda-cccl-cu12==12.9.27');
        if strcmp(what, 'all')
            install(fullfile(root, 'libraries'), ...
                    '"nvidia-cublas-cu12<13" "nvidia-cufft-cu12<12" "nvidia-cusolver-cu12<12" "nvidia-curand-cu12<11"');
        elseif strcmp(what, 'mexcuda')
            install(fullfile(root, 'mexcuda', '13'), ...
                    ['nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88 ', ...
                     'nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85 nvidia-cuda-profiler-api==13.0.85']);
        end
        fprintf('Done. If warpmex is on the CPU now, warpmex.device(''auto'') tries the GPU again.\n');
    end
end

function install(target, packages)
    fprintf('Fetching %s into %s\n', packages, target);
    % As a variable, the path needs no quoting for the shell.
    before = getenv('PIP_TARGET');
    restore = onCleanup(@() setenv('PIP_TARGET', before));
    setenv('PIP_TARGET', target);
    pythons = {'python3', 'py'};
    [status, output] = system([pythons{1 + ispc()}, ' -m pip install --quiet --upgrade --only-binary :all: ', packages, ' 2>&1']);
    if status ~= 0
        lines = strsplit(strtrim(output), char(10));
        error('warpmex:device', 'fetch: pip failed: %.300s\nIt needs Python 3, pip and a network.', lines{end});
    end
end
