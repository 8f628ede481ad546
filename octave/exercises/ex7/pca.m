function [U, S] = pca(X)
  [U, S] = svd(X' * X / rows(X));
end
