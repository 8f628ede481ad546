function x = emailFeatures(word_indices)
  x = double(ismember((1:1899)', word_indices));
end
