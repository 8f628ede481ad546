function total = mandelbrot(n)
  % The steps to escape, summed over a grid of n by n points.
  total = 0;
  for i = 1:n
    for j = 1:n
      a = 3 * i / n - 2;
      b = 2 * j / n - 1;
      x = 0;
      y = 0;
      k = 0;
      while k < 100 && x ^ 2 + y ^ 2 <= 4
        t = x ^ 2 - y ^ 2 + a;
        y = 2 * x * y + b;
        x = t;
        k = k + 1;
      end
      total = total + k;
    end
  end
end
