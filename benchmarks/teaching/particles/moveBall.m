function b = moveBall(b, world)
  b.velocity = b.velocity + world.dt * world.gravity;
  b.position = b.position + world.dt * b.velocity;
  for d = 1:2
    if b.position(d) < 0 || b.position(d) > 1
      b.velocity(d) = -b.velocity(d);
      b.position(d) = min(max(b.position(d), 0), 1);
      b.hits = b.hits + 1;
    end
  end
end
