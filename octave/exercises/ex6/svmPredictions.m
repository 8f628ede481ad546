function labels = svmPredictions(X, y, C, sigma, Xnew)
  % Train an SVM with a Gaussian kernel on X and y (0 or 1), and label each row of Xnew.
  signs = 2 * y - 1;
  kernel = @(A) exp(-sumsq(permute(A, [1, 3, 2]) - permute(X, [3, 1, 2]), 3) / (2 * sigma^2));
  gram = kernel(X);
  alpha = zeros(size(y));
  % Projected gradient ascent on the dual. With no intercept, its only constraint is 0 <= alpha <= C.
  rate = 1 / max(sum(gram, 2));
  for step = 1:40
    alpha = min(max(alpha + rate * (1 - signs .* (gram * (alpha .* signs))), 0), C);
  end
  labels = double(kernel(Xnew) * (alpha .* signs) > 0);
end
