function value = counter(name)
    % One field of warpmex.stats.
    counts = warpmex.stats();
    value = counts.(name);
end
