function [jval, gradientVec] = backPropagation(thetaVec, hidden, K, X, y, lambda)
  jval = networkCost(thetaVec, hidden, K, X, y, lambda);
  [m, n] = size(X);
  Theta1 = reshape(thetaVec(1:hidden * (n + 1)), hidden, n + 1);
  Theta2 = reshape(thetaVec(hidden * (n + 1) + 1:end), K, hidden + 1);
  A1 = [ones(m, 1), X];
  A2 = [ones(m, 1), sigmoid(A1 * Theta1')];
  delta3 = sigmoid(A2 * Theta2') - (y == 1:K);
  delta2 = (delta3 * Theta2 .* A2 .* (1 - A2))(:, 2:end);
  D1 = (delta2' * A1 + lambda * [zeros(hidden, 1), Theta1(:, 2:end)]) / m;
  D2 = (delta3' * A2 + lambda * [zeros(K, 1), Theta2(:, 2:end)]) / m;
  gradientVec = [D1(:); D2(:)];
end
