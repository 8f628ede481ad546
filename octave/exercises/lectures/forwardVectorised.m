function [Z1, A1, Z2, A2] = forwardVectorised(W1, b1, W2, b2, X)
  Z1 = W1 * X + b1;
  A1 = sigmoid(Z1);
  Z2 = W2 * A1 + b2;
  A2 = sigmoid(Z2);
end
