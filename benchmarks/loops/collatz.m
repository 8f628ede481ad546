function best = collatz(limit)
  % The longest Collatz chain that starts at or below the limit.
  best = 0;
  for start = 1:limit
    n = start;
    steps = 0;
    while n ~= 1
      if mod(n, 2) == 0
        n = n / 2;
      else
        n = 3 * n + 1;
      end
      steps = steps + 1;
    end
    best = max(best, steps);
  end
end
