% A driven pendulum, by the classical Runge-Kutta method.
damping = 0.2;
rhs = @(t, y) [y(2); -damping * y(2) - sin(y(1)) + 0.3 * cos(t)];
[t, y] = rk4(rhs, [0 40], [1; 0], 4000);
fprintf('%.2f %.6f %.6f\n', t(end), y(end, 1), max(abs(y(:, 2))));
