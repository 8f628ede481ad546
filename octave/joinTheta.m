function Thetas = joinTheta(W, b)
  % Thetas = joinTheta(W, b) is the cell of each layer's Theta = [b, W].
  Thetas = cellfun(@(weights, bias) [bias(:), weights], W, b, 'UniformOutput', false);
end
