function __octnn_note__ (line, name, value)
  % Keep the first values that a line gives to a variable.
  if (__octnn_count__ (builtin ("sprintf", "%d %s", line, name)) <= __octnn_state__ ("setting").turn)
    __octnn_log__ ("notes", {line, name, value});
  end
end
