function [optTheta, jval] = trainNetwork(initialTheta, hidden, K, X, y, lambda)
  options = optimset('GradObj', 'on', 'MaxIter', 400);
  [optTheta, jval] = fminunc(@(theta) backPropagation(theta, hidden, K, X, y, lambda), initialTheta, options);
end
