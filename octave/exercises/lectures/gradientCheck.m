function [gradApprox, difference] = gradientCheck(thetaVec, hidden, K, X, y, lambda, DVec, epsilon)
  gradApprox = zeros(size(thetaVec));
  for i = 1:numel(thetaVec)
    nudge = zeros(size(thetaVec));
    nudge(i) = epsilon;
    above = networkCost(thetaVec + nudge, hidden, K, X, y, lambda);
    below = networkCost(thetaVec - nudge, hidden, K, X, y, lambda);
    gradApprox(i) = (above - below) / (2 * epsilon);
  end
  difference = norm(gradApprox - DVec) / norm(gradApprox + DVec);
end
