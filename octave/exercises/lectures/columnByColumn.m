function [terms, z, Z] = columnByColumn(W, b, X, i)
  terms = W .* X(:, i)';
  z = sum(terms, 2) + b;
  Z = W * X + b;
end
