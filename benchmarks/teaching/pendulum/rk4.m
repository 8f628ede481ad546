function [t, y] = rk4(f, tspan, y0, n)
  h = (tspan(2) - tspan(1)) / n;
  t = linspace(tspan(1), tspan(2), n + 1)';
  y = zeros(n + 1, length(y0));
  y(1, :) = y0';
  for i = 1:n
    w = y(i, :)';
    k1 = f(t(i), w);
    k2 = f(t(i) + h / 2, w + h / 2 * k1);
    k3 = f(t(i) + h / 2, w + h / 2 * k2);
    k4 = f(t(i) + h, w + h * k3);
    y(i + 1, :) = (w + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4))';
  end
end
