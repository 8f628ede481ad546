function shapes = thetaShapes(layers)
  % shapes = thetaShapes(layers) has each Theta's size in a row: [400 25 10] gives [25 401; 10 26].
  layers = layers(:);
  shapes = [layers(2:end), layers(1:end - 1) + 1];
end
