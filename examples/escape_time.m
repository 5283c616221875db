function count = escape_time(c, limit)
    % ESCAPE_TIME  The steps for which the Mandelbrot sequence of C stays within radius 2.
    z = c;
    count = 0;
    while count < limit && abs(z) <= 2
        z = z * z + c;
        count = count + 1;
    end
end
