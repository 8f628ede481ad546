function c = bisect(f, a, b, tol)
  while abs(b - a) > tol
    c = (a + b) / 2;
    if sign(f(c)) == sign(f(a))
      a = c;
    else
      b = c;
    end
  end
end
