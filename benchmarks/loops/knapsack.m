function worth = knapsack(capacity)
  % The most that 100 things are worth in a bag, by dynamic programming.
  best = zeros(101, capacity + 1);
  for k = 1:100
    weight = mod(k * 37, 101) + 1;
    value = mod(k * 53, 97) + 1;
    for room = 0:capacity
      best(k + 1, room + 1) = best(k, room + 1);
      if weight <= room
        best(k + 1, room + 1) = max(best(k, room + 1), best(k, room + 1 - weight) + value);
      end
    end
  end
  worth = best(end, end);
end
