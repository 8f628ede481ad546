function centroids = computeCentroids(X, idx, K)
  members = idx == 1:K;
  centroids = members' * X ./ sum(members, 1)';
end
