function value = __octnn_storable__ (value)
  % Replace what a MAT-file cannot hold, such as a function handle, with a description of it.
  if (builtin ("iscell", value))
    for k = builtin ("find", ! builtin ("cellfun", "isclass", value, "double"))(:)'
      value{k} = __octnn_storable__ (value{k});
    end
  elseif (builtin ("isstruct", value))
    for name = builtin ("__fieldnames__", value)'
      if (builtin ("numel", name{1}) > 63)
        error ("octnn:name", "the name %s is longer than the 63 letters that a MAT-file holds", name{1});
      end
      for k = 1:builtin ("numel", value)
        value(k).(name{1}) = __octnn_storable__ (value(k).(name{1}));
      end
    end
  elseif (builtin ("is_function_handle", value))
    value = builtin ("struct", "octnn_opaque", ["function handle " builtin("func2str", value)]);
  elseif (! (builtin ("isnumeric", value) || builtin ("islogical", value) || builtin ("ischar", value)))
    value = builtin ("struct", "octnn_opaque", [builtin("class", value) " object"]);
  end
end
