%% K-means on the colours of a made-up picture
rand('state', 7);
X = rand(128 * 128, 3);
K = 16;
centroids = kMeansInitCentroids(X, K);
for step = 1:10
  idx = findClosestCentroids(X, centroids);
  centroids = computeCentroids(X, idx, K);
end
fprintf('%f %f %f\n', centroids');
imagesc(reshape(centroids(idx, :), 128, 128, 3)); axis square

%% Principal components
faces = rand(2000, 20) * rand(20, 256);
[U, S] = pca(faces);
recovered = recoverData(projectData(faces, U, 10), U, 10);
fprintf('error %f\n', mean((faces(:) - recovered(:)) .^ 2));
