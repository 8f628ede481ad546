function totals = weeklyTotals(daily)
  % The total of each week, from a vector of whole weeks of daily amounts.
  weeks = reshape(daily, 7, []);
  totals = sum(weeks, 1);
end
