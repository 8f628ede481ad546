% Fibonacci numbers and the eight queens' smaller cousin, by recursion.
fprintf('%d\n', fib(20));
fprintf('%d\n', queens(zeros(1, 7), 1));
