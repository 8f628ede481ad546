function total = trapezoidArea(heights, width)
  % The area under a curve that was measured at even steps.
  sides = heights(1:end - 1) + heights(2:end);
  total = width * sum(sides / 2);
end
