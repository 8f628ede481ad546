%% One-vs-all on 5000 made-up pictures
rand('state', 3);
patterns = rand(10, 400);
y = randi(10, 5000, 1);
X = 0.3 * patterns(y, :) + rand(5000, 400) - 0.65;
biased = [ones(5000, 1), X];
all_theta = zeros(10, 401);
for label = 1:10
  theta = zeros(401, 1);
  for step = 1:100
    [J, grad] = lrCostFunction(theta, biased, y == label, 0.1);
    theta = theta - 0.5 * grad;
  end
  all_theta(label, :) = theta;
end
fprintf('accuracy %f\n', mean(predictOneVsAll(all_theta, X) == y));

%% A network, one picture at a time
Theta1 = rand(25, 401) - 0.5;
Theta2 = rand(10, 26) - 0.5;
labels = zeros(5000, 1);
for i = randperm(5000)
  labels(i) = predict(Theta1, Theta2, X(i, :));
end
fprintf('%d agree\n', sum(labels == predict(Theta1, Theta2, X)));
