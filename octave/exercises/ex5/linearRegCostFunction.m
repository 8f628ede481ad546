function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
  m = numel(y);
  errors = X * theta - y;
  penalised = [0; theta(2:end)];
  J = (sumsq(errors) + lambda * sumsq(penalised)) / (2 * m);
  grad = (X' * errors + lambda * penalised) / m;
end
