function [Z, A] = forwardPropLoop(W, b, X)
  % [Z, A] = forwardPropLoop(W, b, X) is forwardProp, one example at a time.
  % Example i, which is X(:, i), gives column i of each Z{l} and A{l}.
  m = size(X, 2);
  Z = cellfun(@(weights) zeros(size(weights, 1), m), W(:)', 'UniformOutput', false);
  A = Z;
  for i = 1:m
    a = X(:, i);
    for l = 1:numel(W)
      z = W{l} * a + b{l}(:);
      a = sigmoid(z);
      Z{l}(:, i) = z;
      A{l}(:, i) = a;
    end
  end
end
