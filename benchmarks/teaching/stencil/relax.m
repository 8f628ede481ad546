function [T, sweeps] = relax(T, tolerance)
  [m, n] = size(T);
  sweeps = 0;
  change = Inf;
  while change > tolerance
    change = 0;
    for i = 2:m - 1
      for j = 2:n - 1
        new = (T(i - 1, j) + T(i + 1, j) + T(i, j - 1) + T(i, j + 1)) / 4;
        change = max(change, abs(new - T(i, j)));
        T(i, j) = new;
      end
    end
    sweeps = sweeps + 1;
  end
end
