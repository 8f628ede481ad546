function __octnn_note__ (line, name, value)
  % Keep the first values that a line gives to a variable.
  if (__octnn_count__ (builtin ("sprintf", "%s %d", name, line)) <= __octnn_state__ ("setting"))
    __octnn_state__ ("notes", {line, name, value}, true);
  end
end
