function centroids = kMeansInitCentroids(X, K)
  centroids = X(randperm(rows(X), K), :);
end
