function [J, grad] = costFunctionReg(theta, X, y, lambda)
  m = numel(y);
  [J, grad] = costFunction(theta, X, y);
  J = J + lambda / (2 * m) * sumsq(theta(2:end));
  grad(2:end) = grad(2:end) + lambda / m * theta(2:end);
end
