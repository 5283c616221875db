function file = native_file(which)
    % NATIVE_FILE  The 'shipped' or the 'compiled' native value for this Octave, or the mark that it has 'passed' a trial.
    folder = [fileparts(mfilename('fullpath')), '/native/'];
    if strcmp(which, 'shipped')
        file = [folder, feval('__octave_config_info__', 'api_version'), '/warp_native__.oct'];
        return
    end
    % What was learnt about one Octave and one library says nothing about another.
    library = stat([folder, '../warpmex.mex']);
    key = hash('md5', sprintf('%s %s %s %d %d', native_host(), OCTAVE_HOME(), folder, library.size, library.mtime));
    [words, root] = warpmex(1, 'fetchedFolder');
    names = struct('compiled', 'warp_native__.oct', 'passed', 'passed');
    file = fullfile(root, 'native', key, names.(which));
end
