function jval = networkCost(thetaVec, hidden, K, X, y, lambda)
  [m, n] = size(X);
  Theta1 = reshape(thetaVec(1:hidden * (n + 1)), hidden, n + 1);
  Theta2 = reshape(thetaVec(hidden * (n + 1) + 1:end), K, hidden + 1);
  A2 = sigmoid([ones(m, 1), X] * Theta1');
  H = sigmoid([ones(m, 1), A2] * Theta2');
  Y = y == 1:K;
  loss = -(sum(log(H(Y))) + sum(log(1 - H(~Y)))) / m;
  squares = sumsq(Theta1(:, 2:end)(:)) + sumsq(Theta2(:, 2:end)(:));
  jval = loss + lambda / (2 * m) * squares;
end
