function theta = normalEqn(X, y)
  theta = (X' * X) \ (X' * y);
end
