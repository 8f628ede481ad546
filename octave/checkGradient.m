function report = checkGradient(f, thetaVec, epsilon, tolerance)
  % report = checkGradient(f, thetaVec) holds the gradient from [cost, gradient] = f(thetaVec)
  % against two-sided differences. report has the fields ok, relative_difference, gradient and gradApprox.
  if nargin < 3
    epsilon = 1e-4;
  end
  if nargin < 4
    tolerance = 1e-7;
  end
  [cost, gradientVec] = f(thetaVec);
  gradientVec = gradientVec(:);
  if numel(gradientVec) ~= numel(thetaVec)
    error('checkGradient: the gradient has %d entries, but thetaVec has %d', ...
          numel(gradientVec), numel(thetaVec));
  end
  % At a minimum both are only rounding and the differences' own error, and their ratio means nothing.
  noise = 4 * min(eps * abs(cost) * sqrt(numel(thetaVec)) / epsilon, tolerance);

  % The differences' own error shrinks with the step, where a wrong gradient's does not.
  report = [];
  bend = 0;
  for step = epsilon ./ [1, 100, 10000]
    gradApprox = zeros(size(gradientVec));
    for i = 1:numel(thetaVec)
      thetaPlus = thetaVec;
      thetaPlus(i) = thetaVec(i) + step;
      thetaMinus = thetaVec;
      thetaMinus(i) = thetaVec(i) - step;
      gradApprox(i) = (f(thetaPlus) - f(thetaMinus)) / (2 * step);
    end

    difference = norm(gradApprox - gradientVec);
    total = norm(gradApprox) + norm(gradientVec);
    bend = max(bend, min(total, epsilon));
    ok = isfinite(total + cost) && difference <= tolerance * max(total, bend) + noise;
    relative = difference / max(total, realmin);
    if ok || isempty(report) || relative < report.relative_difference
      report = struct('ok', ok, 'relative_difference', relative, ...
                      'gradient', gradientVec, 'gradApprox', gradApprox);
    end
    if ok
      return
    end
  end
end
