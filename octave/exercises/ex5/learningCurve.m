function [error_train, error_val] = learningCurve(X, y, Xval, yval, lambda)
  error_train = error_val = zeros(size(y));
  for i = 1:numel(y)
    seen = 1:i;
    theta = trainLinearReg(X(seen, :), y(seen), lambda);
    error_train(i) = linearRegCostFunction(X(seen, :), y(seen), theta, 0);
    error_val(i) = linearRegCostFunction(Xval, yval, theta, 0);
  end
end
