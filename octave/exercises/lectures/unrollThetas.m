function thetaVec = unrollThetas(Theta1, Theta2, Theta3)
  thetaVec = [Theta1(:); Theta2(:); Theta3(:)];
end
