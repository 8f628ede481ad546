% Q-learning on a small grid, with the settings in a struct.
options = struct('size', 5, 'rate', 0.5, 'discount', 0.9, 'explore', 0.2);
Q = zeros(options.size, options.size, 4);
for episode = 1:400
  state = [1 1];
  while ~isequal(state, [options.size options.size])
    if rand < options.explore
      action = randi(4);
    else
      [~, action] = max(Q(state(1), state(2), :));
    end
    [next, reward] = act(state, action, options);
    target = reward + options.discount * max(Q(next(1), next(2), :));
    old = Q(state(1), state(2), action);
    Q(state(1), state(2), action) = old + options.rate * (target - old);
    state = next;
  end
end
fprintf('%.4f\n', max(Q(1, 1, :)));
