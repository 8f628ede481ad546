% Logistic regression by stochastic gradient descent, one example at a time.
m = 200;
X = [ones(m, 1), rand(m, 2) * 2 - 1];
y = double(X(:, 2) + 0.5 * X(:, 3) > 0.1);
sigmoid = @(z) 1 ./ (1 + exp(-z));
theta = zeros(3, 1);
for epoch = 1:60
  loss = 0;
  for i = randperm(m)
    h = sigmoid(X(i, :) * theta);
    theta = theta - 0.1 * (h - y(i)) * X(i, :)';
    loss = loss - y(i) * log(h) - (1 - y(i)) * log(1 - h);
  end
  history(epoch) = loss / m;
end
fprintf('%.5f %.3f\n', history(end), mean((sigmoid(X * theta) > 0.5) == y));
