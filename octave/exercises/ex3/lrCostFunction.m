function [J, grad] = lrCostFunction(theta, X, y, lambda)
  m = numel(y);
  z = X * theta;
  penalised = [0; theta(2:end)];
  % The same as the log loss, but finite however large z is.
  J = mean(max(z, 0) + log1p(exp(-abs(z))) - y .* z) + lambda / (2 * m) * sumsq(penalised);
  grad = (X' * (sigmoid(z) - y) + lambda * penalised) / m;
end
