function count = queens(columns, row)
  n = length(columns);
  if row > n
    count = 1;
    return
  end
  count = 0;
  for c = 1:n
    safe = true;
    for r = 1:row - 1
      if columns(r) == c || abs(columns(r) - c) == row - r
        safe = false;
        break
      end
    end
    if safe
      columns(row) = c;
      count = count + queens(columns, row + 1);
    end
  end
end
