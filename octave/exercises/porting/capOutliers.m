function capped = capOutliers(readings, limit)
  % The readings, with those beyond -limit and limit pulled back to them.
  capped = readings;
  capped(capped > limit) = limit;
  capped(capped < -limit) = -limit;
end
