% Happy numbers, palindromes and primes.
happy = [];
palindromes = 0;
primesFound = 0;
for n = 1:1000
  if isHappy(n)
    happy(end + 1) = n;
  end
  s = num2str(n * n);
  palindromes = palindromes + strcmp(s, fliplr(s));
  divisor = 2;
  while divisor <= sqrt(n) && rem(n, divisor) ~= 0
    divisor = divisor + 1;
  end
  primesFound = primesFound + (n > 1 && divisor > sqrt(n));
end
fprintf('%d %d %d\n', numel(happy), palindromes, primesFound);
