function [mu, sigma2] = estimateGaussian(X)
  mu = mean(X, 1)';
  sigma2 = sumsq(X - mu', 1)' / rows(X);
end
