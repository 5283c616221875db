function release()
    % WARPMEX.RELEASE  Frees every warpArray, and gives the device's memory back.
    %   Using an array from before raises warpmex:stale.
    %
    %   Example:
    %     warpmex.release()
    %
    %   See also warpmex.stats.
    invoke__(warpArray(), 'release');
end
