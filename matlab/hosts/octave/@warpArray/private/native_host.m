function name = native_host()
    % NATIVE_HOST  This build of Octave, as native/tested.txt would list it.
    build = feval('__octave_config_info__', 'build_environment');
    name = sprintf('%s %s %s', OCTAVE_VERSION(), feval('__octave_config_info__', 'canonical_host_type'), build.GXX_VERSION);
end
