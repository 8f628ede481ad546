function J = computeCostMulti(X, y, theta)
  J = sumsq(X * theta - y) / (2 * numel(y));
end
