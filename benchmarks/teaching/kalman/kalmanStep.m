function [x, P] = kalmanStep(x, P, z, F, H, Q, R)
  x = F * x;
  P = F * P * F' + Q;
  S = H * P * H' + R;
  K = P * H' * inv(S);
  x = x + K * (z - H * x);
  P = (eye(length(x)) - K * H) * P;
end
