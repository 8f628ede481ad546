function wins = aboveAverage(marks)
  % In how many subjects (columns) each pupil (row) beats that subject's average.
  average = mean(marks);
  wins = sum(marks > average, 2);
end
