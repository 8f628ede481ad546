function labels = predictLabels(model, X)
  % labels = predictLabels(load('model.mat'), X) labels each row of X with a model that octnn saved.
  % The result is a column of numbers, or a cell of words.
  if model.formatVersion > 1
    error('predictLabels: the model has format %d, which needs a newer octnn', model.formatVersion);
  end
  p = predict(double(model.thetaVec), model.layers, double(X));
  labels = model.labels(p + (model.layers(end) == 1));
end
