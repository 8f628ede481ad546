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
    gradApprox = slopes(f, thetaVec, step);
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
      % In the norm, one large entry hides a small one that is wrong.
      first = slopes(f, thetaVec, epsilon);
      excess = abs(gradientVec - first) - 1000 * tolerance * abs(first) - tolerance ...
               - 10 * eps * abs(cost) / epsilon;
      if any(excess > 0)
        others = [slopes(f, thetaVec, epsilon / 2), slopes(f, thetaVec, epsilon / 5)];
        report.ok = ~any(excess > 4 * max(abs(others - first), [], 2));
      end
      return
    end
  end
end

function gradApprox = slopes(f, thetaVec, step)
  gradApprox = zeros(numel(thetaVec), 1);
  for i = 1:numel(thetaVec)
    thetaPlus = thetaVec;
    thetaPlus(i) = thetaVec(i) + step;
    thetaMinus = thetaVec;
    thetaMinus(i) = thetaVec(i) - step;
    gradApprox(i) = (f(thetaPlus) - f(thetaMinus)) / (2 * step);
  end
end
