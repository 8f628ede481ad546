function text = func2str (handle)
  % Code may choose its way by a handle's text, so a watched handle gives that of the one behind it.
  text = builtin ("func2str", handle);
  if (builtin ("strncmp", text, "@(varargin) __octnn_ask__ (", 27))
    text = builtin ("func2str", builtin ("functions", handle).workspace{1}.handle);
  end
end
