function bits = entropyBits(counts)
  % The entropy of the distribution that the counts show.
  p = counts / sum(counts);
  terms = p .* log2(p);
  bits = -sum(terms(p > 0));
end
