function amount = growth(name, f)
    % How far a counter moves while F is called and its result evaluated.
    before = counter(name);
    warpmex.wait(f());
    amount = counter(name) - before;
end
