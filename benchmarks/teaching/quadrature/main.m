% Simpson's rule and bisection, on anonymous functions.
total = 0;
for k = 1:60
  f = @(x) exp(-x .^ 2 / k) .* cos(x);
  total = total + simpson(f, 0, 3, 400);
  total = total + bisect(@(x) x ^ 3 - k, 0, 10, 1e-12);
end
fprintf('%.8f\n', total);
