%% Linear regression on made-up prices
rand('state', 1);
area = 5 + 20 * rand(97, 1);
y = 1.2 * area - 4 + 6 * (rand(97, 1) - 0.5);
X = [ones(97, 1), area];
[theta, history] = gradientDescent(X, y, zeros(2, 1), 0.005, 1500);
fprintf('descent %f %f, exact %f %f\n', theta, normalEqn(X, y));
plot(area, y, 'rx'); hold on; plot(area, X * theta, '-'); legend('Data', 'Fit'); hold off

%% The cost over a grid
offsets = linspace(-10, 10, 100);
slopes = linspace(-1, 4, 100);
costs = zeros(100, 100);
for i = 1:length(offsets)
  for j = 1:length(slopes)
    costs(j, i) = computeCost(X, y, [offsets(i); slopes(j)]);
  end
end
figure; contour(offsets, slopes, costs, logspace(-1, 3, 20)); xlabel('\theta_0'); ylabel('\theta_1');

%% Several features
[scaled, mu, sigma] = featureNormalize([area, area .^ 2]);
[theta, history] = gradientDescentMulti([ones(97, 1), scaled], y, zeros(3, 1), 0.1, 400);
fprintf('cost %f\n', history(end));
