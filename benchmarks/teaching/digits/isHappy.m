function answer = isHappy(n)
  while n ~= 1 && n ~= 4
    total = 0;
    while n > 0
      total = total + mod(n, 10) ^ 2;
      n = floor(n / 10);
    end
    n = total;
  end
  answer = n == 1;
end
