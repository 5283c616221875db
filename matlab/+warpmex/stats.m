function counts = stats()
    % WARPMEX.STATS  Running counts of what the library has done.
    %   S = WARPMEX.STATS() has Launches, Compilations, LiveArrays, LiveBytes, AllocatedBytes,
    %   UploadedBytes, DownloadedBytes and HostFallbacks.
    %
    %   Example:
    %     s = warpmex.stats()
    %
    %   See also warpmex.explain, warpmex.timeit.
    counts = invoke__(warpArray(), 'stats');
end
