function total = divisors(n)
  % The sum of the greatest common divisors of all pairs up to n.
  total = 0;
  for a = 1:n
    for b = 1:n
      total = total + euclid(a, b);
    end
  end
end

function a = euclid(a, b)
  while b ~= 0
    r = mod(a, b);
    a = b;
    b = r;
  end
end
