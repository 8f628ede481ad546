function g = sigmoid(z)
  % g = sigmoid(z) is the logistic function of each element.
  g = 1 ./ (1 + exp(-z));
end
