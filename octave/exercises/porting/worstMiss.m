function worst = worstMiss(X, w, y)
  % The largest distance between a linear model's prediction and its target.
  fitted = X * w;
  misses = abs(fitted - y);
  worst = max(misses);
end
