function value = presentValue(payment, rate, years)
  % What a payment at the end of each of the coming years is worth today.
  value = 0;
  for year = 1:years
    value = value + payment / (1 + rate)^year;
  end
end
