function theta = trainLinearReg(X, y, lambda)
  % The theta with the least regularised cost. X begins with its column of ones.
  penalty = lambda * diag((1:columns(X)) > 1);
  theta = pinv(X' * X + penalty) * X' * y;
end
