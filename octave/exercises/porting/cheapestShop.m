function [shop, bill] = cheapestShop(prices, basket)
  % The number of the shop (a row of prices) where the basket costs least, and what it costs there.
  bills = prices * basket;
  [bill, shop] = min(bills);
end
