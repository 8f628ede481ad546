function count = sieve(n)
  % How many primes there are up to n.
  isPrime = true(1, n);
  count = 0;
  for p = 2:n
    if isPrime(p)
      count = count + 1;
      for multiple = 2 * p:p:n
        isPrime(multiple) = false;
      end
    end
  end
end
