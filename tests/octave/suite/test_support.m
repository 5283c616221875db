function tests = test_support()
    % The checks that the other tests lean on must be able to fail.
    tests = localfunctions();
end

function test_same_sees_complexness_and_the_sign_of_zero()
    fail('same(complex(1, 0), 1)', 'complex');
    fail('same(-0, 0, 4)', 'is -0');
    fail('same(complex(1, -0), complex(1, 0))', 'element 1');
    fail('same(complex(1, 2), stays_complex(1, complex(1, 2)))', 'element 1');
    same(complex(1, -0), stays_complex(1, complex(1, -0)));
end

function test_like_host_takes_only_the_listed_errors()
    fail('like_host({''y = summ(x)''}, {1:3})', 'summ');
    fail('like_host({''y = summ(x) % size''}, {1:3})', 'summ');
    fail('like_host({''y = x(9) % size''}, {1:3})', 'warpmex:index');
    fail('like_host({''y = x(9)''}, {1:3})', 'warpmex:index');
    like_host({'y = x(9) % index'}, {1:3});
end
