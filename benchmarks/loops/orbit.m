function x = orbit(steps)
  % Where a planet is after so many steps of the leapfrog method.
  x = 1;
  y = 0;
  u = 0;
  v = 1.1;
  dt = 0.001;
  for step = 1:steps
    r = sqrt(x ^ 2 + y ^ 2);
    u = u - dt * x / r ^ 3;
    v = v - dt * y / r ^ 3;
    x = x + dt * u;
    y = y + dt * v;
  end
end
