function values = edge_values(name)
    % A column of the values of a class that are most likely to go wrong.
    switch name
        case 'logical'
            values = [false; true];
        case {'double', 'single'}
            plain = [0, -0, 1, -1, 0.5, -0.5, 1.5, -2.5, 0.1, 0.3, 2, -3, 7, 127.5, 255, 1e5, -1e10, Inf, -Inf, NaN];
            values = [cast(plain, name), realmax(name), -realmin(name), realmin(name) / 8, flintmax(name)]';
        otherwise
            top = intmax(name);
            values = [cast([0, 1, -1, 2, -2, 3, 7, -7, 11, 100], name), top, top - 1, top / 2, intmin(name) + [0, 1]]';
    end
end
