% The temperature of a plate with one hot edge, by Gauss-Seidel sweeps.
n = 20;
T = zeros(n, n);
T(1, :) = 100;
[T, sweeps] = relax(T, 0.02);
fprintf('%d sweeps, centre %.6f\n', sweeps, T(n / 2, n / 2));
