function [state, reward] = act(state, action, options)
  switch action
    case 1
      state(1) = min(state(1) + 1, options.size);
    case 2
      state(1) = max(state(1) - 1, 1);
    case 3
      state(2) = min(state(2) + 1, options.size);
    otherwise
      state(2) = max(state(2) - 1, 1);
  end
  reward = -1;
end
