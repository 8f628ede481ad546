function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  J_history = zeros(num_iters, 1);
  for step = 1:num_iters
    errors = X * theta - y;
    theta = theta - alpha * [mean(errors); mean(errors .* X(:, 2))];
    J_history(step) = computeCost(X, y, theta);
  end
end
