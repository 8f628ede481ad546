function d = editDistance(s, t)
  D = zeros(length(s) + 1, length(t) + 1);
  D(:, 1) = 0:length(s);
  D(1, :) = 0:length(t);
  for i = 1:length(s)
    for j = 1:length(t)
      cost = s(i) ~= t(j);
      D(i + 1, j + 1) = min([D(i, j + 1) + 1, D(i + 1, j) + 1, D(i, j) + cost]);
    end
  end
  d = D(end, end);
end
