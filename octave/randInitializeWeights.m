function Theta = randInitializeWeights(L_in, L_out)
  % Theta = randInitializeWeights(L_in, L_out) is a random L_out x (1 + L_in) matrix.
  % Random weights break the symmetry between a layer's units.
  epsilon = sqrt(6 / (L_in + L_out));
  Theta = epsilon * (2 * rand(L_out, 1 + L_in) - 1);
end
