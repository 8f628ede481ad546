function Thetas = roll(thetaVec, shapes)
  % Thetas = roll(thetaVec, shapes) gives back, in a cell, the matrices that unroll joined.
  % Each row of shapes is one matrix's size, as in [10 11; 10 11; 1 11].
  counts = prod(shapes, 2);
  if numel(thetaVec) ~= sum(counts)
    error('roll: thetaVec has %d entries, but the matrices need %d', numel(thetaVec), sum(counts));
  end

  last = cumsum(counts);
  Thetas = cell(1, numel(counts));
  for l = 1:numel(counts)
    Thetas{l} = reshape(thetaVec(last(l) - counts(l) + 1:last(l)), shapes(l, :));
  end
end
