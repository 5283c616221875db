function [status, said] = run_program(program, words)
    % RUN_PROGRAM  Runs a program with no shell between, so WORDS need no quoting. STATUS is as WAITPID gives it.
    [input, output, child] = popen2(program, words, true);
    fclose(input);
    said = fread(output, [1, Inf], '*char');
    fclose(output);
    [~, status] = waitpid(child);
end
