function Q = nearestRotation(A)
  % The matrix with orthonormal columns that lies closest to A.
  [U, ~, V] = svd(A, 'econ');
  Q = U * V';
end
