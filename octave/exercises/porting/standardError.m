function errors = standardError(samples)
  % The standard error of each column's mean.
  spread = std(samples);
  errors = spread / sqrt(rows(samples));
end
