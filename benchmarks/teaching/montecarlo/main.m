% Estimate pi by darts, and the chance of a shared birthday.
darts = 30000;
inside = 0;
for i = 1:darts
  x = rand();
  y = rand();
  if sqrt(x ^ 2 + y ^ 2) <= 1
    inside = inside + 1;
  end
end
fprintf('pi is about %.4f\n', 4 * inside / darts);

trials = 1000;
shared = 0;
for trial = 1:trials
  days = randi(365, 1, 23);
  if length(unique(days)) < 23
    shared = shared + 1;
  end
end
fprintf('a shared birthday: %.3f\n', shared / trials);
