function next = decayStep(theta, grad, alpha, decay)
  % One step of gradient descent with weight decay.
  shrink = decay * [0; theta(2:end)];
  next = theta - alpha * (grad + shrink);
end
