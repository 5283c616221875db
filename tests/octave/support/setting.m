function restore = setting(name, value)
    % Changes a setting for as long as the result is kept.
    before = warpmex.config(name, value);
    restore = onCleanup(@() warpmex.config(name, before));
end
