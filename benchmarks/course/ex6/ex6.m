%% A support vector machine on a made-up ring
rand('state', 6);
X = rand(400, 2);
y = double(abs(sqrt(sumsq(X - 0.5, 2)) - 0.3) + 0.05 * rand(400, 1) < 0.13);
plot(X(y == 1, 1), X(y == 1, 2), 'k+', X(y == 0, 1), X(y == 0, 2), 'ko');
for sigma = [0.05, 0.1, 0.3]
  model = svmTrain(X, y, 1, @(a, b) gaussianKernel(a, b, sigma));
  fprintf('sigma %.2f: %d support vectors, bias %f\n', sigma, nnz(model.weights), model.bias);
end
