function [jval, gradientVec] = costFunction(thetaVec, layers, X, y, lambda)
  % [jval, gradientVec] = costFunction(thetaVec, layers, X, y, lambda)
  % The regularised cross-entropy of a network with the given layer sizes, and its unrolled gradient.
  % X has an example in each row. y holds labels 1..K, or 0 and 1 where there is one output unit.
  if nargin < 5
    lambda = 0;
  end
  m = size(X, 1);
  K = layers(end);
  if numel(y) ~= m
    error('costFunction: X has %d rows, but y has %d labels', m, numel(y));
  end
  if ~all(ismember(double(y(:)), double(K > 1):K))
    error('costFunction: the labels must be %d..%d', K > 1, K);
  end
  Y = double((1:K)' == y(:)');

  [W, b] = splitTheta(roll(thetaVec, thetaShapes(layers)));
  inputs = X';
  [Z, A] = forwardProp(W, b, inputs);

  % -y log(h) - (1 - y) log(1 - h), written in z so that it stays finite where h rounds to 0 or 1.
  z = Z{end};
  loss = log1p(exp(-abs(z))) + (max(z, 0) - Y .* z);
  weights = unroll(W{:});
  jval = (sum(loss(:)) + lambda / 2 * (weights' * weights)) / m;
  if nargout < 2
    return
  end

  D = cell(size(W));
  delta = A{end} - Y;
  for l = numel(W):-1:2
    D{l} = [sum(delta, 2), delta * A{l - 1}' + lambda * W{l}] / m;
    delta = (W{l}' * delta) .* A{l - 1} .* (1 - A{l - 1});
  end
  D{1} = [sum(delta, 2), delta * X + lambda * W{1}] / m;
  gradientVec = unroll(D{:});
end
