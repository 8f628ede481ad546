function point = meetingPoint(homes)
  % The point with the least smoothed distance to all the homes, one a row.
  travel = @(point) sum(sqrt(1 + sumsq(homes - point', 2)));
  point = fminunc(travel, zeros(columns(homes), 1), optimset('MaxIter', 400, 'TolFun', 1e-12, 'TolX', 1e-12));
end
