% Track a point that moves in a plane, from noisy positions.
dt = 0.1;
F = [1 0 dt 0; 0 1 0 dt; 0 0 1 0; 0 0 0 1];
H = [1 0 0 0; 0 1 0 0];
Q = 0.01 * eye(4);
R = [0.5 0.1; 0.1 0.5];
x = zeros(4, 1);
P = eye(4);
N = 10000;
track = zeros(4, N);
for k = 1:N
  z = [cos(k * dt); sin(k * dt)] + 0.2 * (rand(2, 1) - 0.5);
  [x, P] = kalmanStep(x, P, z, F, H, Q, R);
  track(:, k) = x;
end
fprintf('%.4f %.4f %.4f\n', mean(track(1, :)), x(3), trace(P));
