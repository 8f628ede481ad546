function W = randInitializeWeights(L_in, L_out)
  epsilon = sqrt(6 / (L_in + L_out));
  W = epsilon * (2 * rand(L_out, L_in + 1) - 1);
end
