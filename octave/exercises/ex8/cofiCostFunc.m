function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
  split = num_movies * num_features;
  X = reshape(params(1:split), num_movies, []);
  Theta = reshape(params(split + 1:end), num_users, []);
  errors = (X * Theta' - Y) .* R;
  J = (sumsq(errors(:)) + lambda * sumsq(params)) / 2;
  grad = [(errors * Theta)(:); (errors' * X)(:)] + lambda * params;
end
