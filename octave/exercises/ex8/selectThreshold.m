function [bestEpsilon, bestF1] = selectThreshold(yval, pval)
  epsilons = linspace(min(pval), max(pval), 1001);
  flagged = pval < epsilons;
  % 2 * precision * recall / (precision + recall), in a form that never divides by zero.
  F1 = 2 * sum(flagged & yval, 1) ./ (sum(flagged, 1) + sum(yval));
  [bestF1, best] = max(F1);
  bestEpsilon = epsilons(best);
end
