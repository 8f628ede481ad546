% Trains a network with fminunc, step by step as in the lecture.
%
% Set X (an example in each row) and y (labels 1..K) first, or it learns to tell a disc from the ring
% around it. You may also set hidden, lambda, initialTheta and options.
% It leaves thetaVec, Thetas, layers, jval and accuracy.
%
% Octave's fminunc keeps a dense Hessian, so stay below a few thousand parameters.

if ~exist('X', 'var') && ~exist('y', 'var')
  [x1, x2] = meshgrid(linspace(-2, 2, 16));
  X = [x1(:), x2(:)];
  y = 1 + (sumsq(X, 2) > 2);
end
if ~exist('hidden', 'var')
  hidden = 8;
end
if ~exist('lambda', 'var')
  lambda = 0.1;
end
if ~exist('options', 'var')
  options = optimset('GradObj', 'on', 'MaxIter', 100);
end
layers = [size(X, 2), hidden(:)', double(max(y))];

% Unroll the start.
if ~exist('initialTheta', 'var')
  Thetas = arrayfun(@randInitializeWeights, layers(1:end - 1), layers(2:end), 'UniformOutput', false);
  initialTheta = unroll(Thetas{:});
end

% Minimise, and get the matrices back.
[thetaVec, jval] = fminunc(@(thetaVec) costFunction(thetaVec, layers, X, y, lambda), initialTheta, options);
Thetas = roll(thetaVec, thetaShapes(layers));

accuracy = mean(predict(thetaVec, layers, X) == y(:));
fprintf('Cost %.6f, training accuracy %.1f%%\n', jval, 100 * accuracy);
