%% Anomalies
rand('state', 8);
X = rand(1000, 11) + rand(1000, 11);
[mu, sigma2] = estimateGaussian(X);
density = exp(-sum((X - mu(:)') .^ 2 ./ sigma2(:)', 2) / 2);
[epsilon, F1] = selectThreshold(double(density < 2e-4 * rand(1000, 1)), density);
fprintf('epsilon %e, F1 %f\n', epsilon, F1);

%% Made-up ratings
R = rand(1682, 944) < 0.06;
Y = randi(5, 1682, 944) .* R;
params = rand((1682 + 944) * 10, 1);
for step = 1:50
  [J, grad] = cofiCostFunc(params, Y, R, 944, 1682, 10, 10);
  params = params - 0.001 * grad;
end
fprintf('cost %f\n', J);
