function middle = insertion(n)
  % The median of n scattered numbers, by insertion sort.
  v = zeros(1, n);
  for i = 1:n
    v(i) = mod(i * 7919, 10007);
  end
  for i = 2:n
    key = v(i);
    j = i - 1;
    while j >= 1 && v(j) > key
      v(j + 1) = v(j);
      j = j - 1;
    end
    v(j + 1) = key;
  end
  middle = v(ceil(n / 2));
end
