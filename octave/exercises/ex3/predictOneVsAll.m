function p = predictOneVsAll(all_theta, X)
  [~, p] = max([ones(rows(X), 1), X] * all_theta', [], 2);
end
