function [W, b] = splitTheta(Thetas)
  % [W, b] = splitTheta(Thetas) parts each Theta = [b, W] of a cell into its weights and its bias column.
  W = cellfun(@(Theta) Theta(:, 2:end), Thetas, 'UniformOutput', false);
  b = cellfun(@(Theta) Theta(:, 1), Thetas, 'UniformOutput', false);
end
