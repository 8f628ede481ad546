function [Z, A] = forwardProp(W, b, X)
  % [Z, A] = forwardProp(W, b, X) runs all examples, the columns of X, through the network at once.
  % W, b, Z and A are cells with one entry a layer. Z{l} and A{l} have a row for each unit.
  Z = cell(1, numel(W));
  A = cell(1, numel(W));
  a = X;
  for l = 1:numel(W)
    Z{l} = W{l} * a + b{l}(:);
    a = sigmoid(Z{l});
    A{l} = a;
  end
end
