function plain = __octnn_failure__ (failure)
  % An error as a struct that a MAT-file can hold.
  plain.message = failure.message;
  plain.identifier = failure.identifier;
  stack = failure.stack;
  plain.files = {stack.file};
  plain.lines = {stack.line};
end
