function [Z1, A1, Z2, A2] = forwardLoop(W1, b1, W2, b2, X)
  m = size(X, 2);
  Z1 = A1 = zeros(numel(b1), m);
  Z2 = A2 = zeros(numel(b2), m);
  for i = 1:m
    Z1(:, i) = W1 * X(:, i) + b1;
    A1(:, i) = sigmoid(Z1(:, i));
    Z2(:, i) = W2 * A1(:, i) + b2;
    A2(:, i) = sigmoid(Z2(:, i));
  end
end
