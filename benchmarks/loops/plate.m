function centre = plate(n)
  % A plate with one hot edge, after 100 Gauss-Seidel sweeps.
  T = zeros(n, n);
  T(1, :) = 100;
  for sweep = 1:100
    for j = 2:n - 1
      for i = 2:n - 1
        T(i, j) = (T(i - 1, j) + T(i + 1, j) + T(i, j - 1) + T(i, j + 1)) / 4;
      end
    end
  end
  centre = T(2, ceil(n / 2));
end
