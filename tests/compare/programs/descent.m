global calls
calls = 0;
A = 1 ./ ((1:5) + (1:5)' + 0.5);
solution = A \ ones(5, 1);
slope = (sin(0.7 + 1e-6) - sin(0.7 - 1e-6)) / 2e-6;
w = [1; -2];
history = {};
for step = 1:20
  w = w - 0.1 * (w - [3; 4]);
  calls += 2;
  if mod(step, 5) == 0
    history{end + 1} = struct('step', step, 'w', w);
    printf('step %d: cost %f at %g s\n', step, sumsq(w) / 3, cputime);
  end
end
disp(w' * 2)
best = w + 7;
save('-v6', 'best.mat', 'best', 'calls');
clear best
