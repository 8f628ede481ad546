function p = predict(thetaVec, layers, X)
  % p = predict(thetaVec, layers, X) labels each row of X: 1..K for the largest output,
  % or 0 and 1 where there is one output unit.
  [W, b] = splitTheta(roll(thetaVec, thetaShapes(layers)));
  Z = forwardProp(W, b, X');

  % z ranks the units as sigmoid(z) does, and still tells them apart where that rounds to 1.
  if layers(end) == 1
    p = double(Z{end}' >= 0);
  else
    [~, p] = max(Z{end}', [], 2);
  end
end
