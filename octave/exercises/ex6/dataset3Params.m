function [C, sigma] = dataset3Params(X, y, Xval, yval)
  [Cs, sigmas] = meshgrid([0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]);
  errors = arrayfun(@(C, sigma) mean(svmPredictions(X, y, C, sigma, Xval) ~= yval), Cs, sigmas);
  [~, best] = min(errors(:));
  C = Cs(best);
  sigma = sigmas(best);
end
