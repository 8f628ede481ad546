% Count words, and encipher a text.
text = repmat('The quick brown fox jumps over the lazy dog and Runs far away. ', 1, 100);
words = strsplit(strtrim(lower(text)), ' ');
vocabulary = {};
counts = [];
for i = 1:numel(words)
  word = regexprep(words{i}, '[^a-z]', '');
  place = find(strcmp(vocabulary, word));
  if isempty(place)
    vocabulary{end + 1} = word;
    counts(end + 1) = 1;
  else
    counts(place) = counts(place) + 1;
  end
end
[counts, order] = sort(counts, 'descend');
for i = 1:3
  fprintf('%-8s %d\n', vocabulary{order(i)}, counts(i));
end
secret = caesar(text, 3);
disp(secret(1:20));
disp(strcmp(caesar(secret, 23), text));
