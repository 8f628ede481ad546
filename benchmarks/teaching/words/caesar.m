function out = caesar(text, shift)
  out = '';
  for i = 1:length(text)
    c = text(i);
    if c >= 'a' && c <= 'z'
      c = char(mod(c - 'a' + shift, 26) + 'a');
    elseif c >= 'A' && c <= 'Z'
      c = char(mod(c - 'A' + shift, 26) + 'A');
    end
    out = [out c];
  end
end
