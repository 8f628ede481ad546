function vocabulary = getVocabList()
  % The vocabulary, in alphabetical order, as a cell of strings.
  vocabulary = strsplit('and buy click for free from list mail money now offer the time with work you your')';
end
