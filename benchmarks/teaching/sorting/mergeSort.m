function sorted = mergeSort(v)
  n = numel(v);
  if n <= 1
    sorted = v;
    return
  end
  middle = floor(n / 2);
  left = mergeSort(v(1:middle));
  right = mergeSort(v(middle + 1:end));
  sorted = zeros(1, n);
  i = 1;
  j = 1;
  for k = 1:n
    if j > numel(right) || (i <= numel(left) && left(i) <= right(j))
      sorted(k) = left(i);
      i = i + 1;
    else
      sorted(k) = right(j);
      j = j + 1;
    end
  end
end
