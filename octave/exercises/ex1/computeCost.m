function J = computeCost(X, y, theta)
  J = sumsq(theta(1) + theta(2) * X(:, 2) - y) / (2 * numel(y));
end
