% Balls that bounce in a box, as a struct array.
for i = 1:30
  balls(i).position = [i / 31, mod(i * 7, 30) / 31];
  balls(i).velocity = [cos(i), sin(i)];
  balls(i).mass = 1 + i / 10;
  balls(i).hits = 0;
end
world.gravity = [0, -9.81];
world.dt = 0.005;
for t = 1:300
  for i = 1:numel(balls)
    balls(i) = moveBall(balls(i), world);
  end
end
energy = 0;
for i = 1:numel(balls)
  energy = energy + 0.5 * balls(i).mass * norm(balls(i).velocity) ^ 2;
end
fprintf('energy %.4f after %d hits\n', energy, sum([balls.hits]));
