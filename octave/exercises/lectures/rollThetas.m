function [Theta1, Theta2, Theta3] = rollThetas(thetaVec, s1, s2, s3, s4)
  end1 = s2 * (s1 + 1);
  end2 = end1 + s3 * (s2 + 1);
  Theta1 = reshape(thetaVec(1:end1), s2, s1 + 1);
  Theta2 = reshape(thetaVec(end1 + 1:end2), s3, s2 + 1);
  Theta3 = reshape(thetaVec(end2 + 1:end), s4, s3 + 1);
end
