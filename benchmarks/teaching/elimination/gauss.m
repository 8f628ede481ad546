function x = gauss(A, b)
  n = length(b);
  M = [A b];
  for k = 1:n - 1
    [~, p] = max(abs(M(k:n, k)));
    p = p + k - 1;
    if p ~= k
      M([k p], :) = M([p k], :);
    end
    for i = k + 1:n
      factor = M(i, k) / M(k, k);
      M(i, k:end) = M(i, k:end) - factor * M(k, k:end);
    end
  end
  x = zeros(n, 1);
  for i = n:-1:1
    s = M(i, n + 1);
    for j = i + 1:n
      s = s - M(i, j) * x(j);
    end
    x(i) = s / M(i, i);
  end
end
