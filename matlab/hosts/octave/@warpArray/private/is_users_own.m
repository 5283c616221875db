function [answer, exists] = is_users_own(name)
    % IS_USERS_OWN  Whether the function of a method's name is the user's, which may mean something else.
    persistent host_files
    % To find that there is none, __WHICH__ would read every folder of the path again.
    if ~exist(name)
        answer = false;
        exists = false;
        return
    end
    found = __which__(name);
    if ~isempty(found.file) && ~any(strcmp(host_files, found.file)) && is_host_code__(warpArray(), found.file)
        host_files{end + 1} = found.file;
    end
    exists = ~isempty(found.type);
    answer = exists && ~any(strcmp(host_files, found.file)) && ~strcmp(found.type, 'built-in function');
end
