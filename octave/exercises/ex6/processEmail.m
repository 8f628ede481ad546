function word_indices = processEmail(email_contents)
  words = regexp(lower(email_contents), '[a-z]+', 'match');
  [known, positions] = ismember(words, getVocabList());
  word_indices = positions(known)';
end
