function all_theta = oneVsAll(X, y, num_labels, lambda)
  X = [ones(rows(X), 1), X];
  options = optimset('GradObj', 'on', 'MaxIter', 100);
  all_theta = zeros(num_labels, columns(X));
  for label = 1:num_labels
    all_theta(label, :) = fminunc(@(t) lrCostFunction(t, X, y == label, lambda), zeros(columns(X), 1), options);
  end
end
