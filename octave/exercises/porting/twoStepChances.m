function chances = twoStepChances(counts)
  % The chance of going from state i to state j in two steps, from counts of single steps.
  P = counts ./ sum(counts, 2);
  chances = P * P;
end
