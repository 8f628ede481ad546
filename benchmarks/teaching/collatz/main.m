% The longest Collatz chain that starts below a limit.
best = 0;
start = 1;
for n = 1:1500
  steps = chainLength(n);
  if steps > best
    best = steps;
    start = n;
  end
end
fprintf('%d takes %d steps\n', start, best);
