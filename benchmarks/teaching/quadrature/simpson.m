function s = simpson(f, a, b, n)
  h = (b - a) / n;
  s = f(a) + f(b);
  for i = 1:n - 1
    if mod(i, 2) == 1
      s = s + 4 * f(a + i * h);
    else
      s = s + 2 * f(a + i * h);
    end
  end
  s = s * h / 3;
end
