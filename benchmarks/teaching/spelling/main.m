% Suggest the nearest known word, by edit distance.
known = {'gradient', 'descent', 'regression', 'logistic', 'network', 'feature', 'matrix', 'vector'};
typed = {'gradiant', 'decent', 'regresion', 'logisitc', 'netwrok', 'featur', 'matirx', 'vecter'};
for pass = 1:5
  for t = 1:numel(typed)
    distances = cellfun(@(word) editDistance(typed{t}, word), known);
    [d, k] = min(distances);
    answer = sprintf('%s -> %s (%d)', typed{t}, known{k}, d);
  end
  disp(answer);
end
