function dist = distancesFrom(neighbours, source)
  dist = -ones(1, numel(neighbours));
  dist(source) = 0;
  queue = source;
  while ~isempty(queue)
    v = queue(1);
    queue(1) = [];
    for w = neighbours{v}
      if dist(w) < 0
        dist(w) = dist(v) + 1;
        queue(end + 1) = w;
      end
    end
  end
end
