% Breadth-first search, with the neighbours of each node in a cell.
n = 400;
neighbours = cell(1, n);
for v = 1:n
  for w = [mod(v * 3, n) + 1, mod(v * 7, n) + 1, mod(v, n) + 1]
    neighbours{v} = [neighbours{v}, w];
    neighbours{w} = [neighbours{w}, v];
  end
end
total = 0;
for source = 1:20:n
  total = total + sum(distancesFrom(neighbours, source));
end
fprintf('total distance %d\n', total);
