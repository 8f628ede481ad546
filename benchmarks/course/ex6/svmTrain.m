function model = svmTrain(X, Y, C, kernelFunction, tol, max_passes)
  % Coordinate ascent on the dual, on random pairs, until max_passes sweeps in a row move nothing.
  % The kernel must be a Gaussian one.
  if ~exist('tol', 'var') || isempty(tol), tol = 1e-3; end
  if ~exist('max_passes', 'var') || isempty(max_passes), max_passes = 5; end
  m = rows(X);
  signs = 2 * Y - 1;
  lengths = sumsq(X, 2);
  gram = kernelFunction(0, 1) .^ (lengths + lengths' - 2 * X * X');
  weights = zeros(m, 1);  % each dual variable times its label's sign
  lowest = min(0, C * signs);
  highest = max(0, C * signs);
  bias = 0;
  idle = 0;
  while idle < max_passes
    idle = idle + 1;
    for p = 1:m
      miss = signs(p) - bias - sum(weights .* gram(:, p));
      if (miss > tol && weights(p) < highest(p)) || (miss < -tol && weights(p) > lowest(p))
        q = ceil(m * rand());
        other_miss = signs(q) - bias - sum(weights .* gram(:, q));
        curvature = gram(p, p) + gram(q, q) - 2 * gram(p, q);
        if curvature > 0
          move = (miss - other_miss) / curvature;
          move = min(move, min(highest(p) - weights(p), weights(q) - lowest(q)));
          move = max(move, max(lowest(p) - weights(p), weights(q) - highest(q)));
          if abs(move) > tol
            weights(p) = weights(p) + move;
            weights(q) = weights(q) - move;
            bias = bias + (miss + other_miss - move * (gram(p, p) - gram(q, q))) / 2;
            idle = 0;
          end
        end
      end
    end
  end
  model = struct('weights', weights, 'bias', bias);
end
