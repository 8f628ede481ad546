function thetaVec = unroll(varargin)
  % thetaVec = unroll(Theta1, Theta2, ...) is [Theta1(:); Theta2(:); ...].
  pieces = cellfun(@(Theta) Theta(:), varargin, 'UniformOutput', false);
  thetaVec = vertcat(pieces{:});
end
