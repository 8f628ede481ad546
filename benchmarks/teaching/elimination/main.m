% Solve many small systems by Gaussian elimination with partial pivoting.
worst = 0;
for trial = 1:150
  A = rand(10) + eye(10);
  b = rand(10, 1);
  x = gauss(A, b);
  worst = max(worst, norm(A * x - b));
end
fprintf('%d %.4f\n', worst < 1e-8, x(1));
