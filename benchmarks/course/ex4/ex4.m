%% A 400-25-10 network on 5000 made-up pictures
rand('state', 4);
patterns = rand(10, 400);
y = randi(10, 5000, 1);
X = 0.3 * patterns(y, :) + rand(5000, 400) - 0.65;
colormap(gray); imagesc(reshape(X(1, :), 20, 20)); axis image off

%% Gradient descent
Theta1 = randInitializeWeights(400, 25);
Theta2 = randInitializeWeights(25, 10);
weights = [Theta1(:); Theta2(:)];
for step = 1:100
  [J, grad] = nnCostFunction(weights, 400, 25, 10, X, y, 1);
  weights = weights - 1.5 * grad;
end
fprintf('cost %f\n', J);
