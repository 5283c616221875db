function grey = read_grey(picture)
    % READ_GREY  A picture file or matrix as grey levels from 0 to 1.
    map = [];
    if ischar(picture)
        [picture, map] = imread(picture);
    end
    if ~isempty(map)
        picture = ind2rgb(uint16(picture), map);
    end
    grey = mean(im2double(picture), 3);
    if min(size(grey)) < 2
        error('read_grey: the picture must be at least 2 x 2 pixels.');
    end
end
