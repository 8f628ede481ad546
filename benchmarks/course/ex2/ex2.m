%% Logistic regression on a made-up disc
rand('state', 2);
points = 2 * rand(118, 2) - 1;
y = double(sum(points .^ 2, 2) + 0.3 * rand(118, 1) < 0.7);
X = ones(118, 1);
for degree = 1:6
  for k = 0:degree
    X(:, end + 1) = points(:, 1) .^ (degree - k) .* points(:, 2) .^ k;
  end
end
fprintf('first cost %f\n', costFunction(zeros(28, 1), X, y));
options = optimset('GradObj', 'on', 'MaxIter', 400);
[theta, cost] = fminunc(@(t) costFunctionReg(t, X, y, 1), zeros(28, 1), options);
fprintf('cost %.4f, accuracy %f\n', cost, mean(predict(theta, X) == y));
plot(points(y == 1, 1), points(y == 1, 2), 'k+', points(y == 0, 1), points(y == 0, 2), 'ko');
