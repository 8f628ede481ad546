function rounded = nearestTen(amounts)
  % Each amount, to the nearest ten.
  tens = amounts / 10;
  rounded = 10 * round(tens);
end
