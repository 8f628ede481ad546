function value = __octnn_map_handles__ (value, change)
  % Apply `change` to each function handle in a value, and to each struct that stands for one.
  if (builtin ("is_function_handle", value) || builtin ("isfield", value, "octnn_opaque"))
    value = change (value);
  elseif (builtin ("iscell", value))
    is_plain = builtin ("cellfun", "isreal", value);
    for k = builtin ("find", ! is_plain(:))'
      value{k} = __octnn_map_handles__ (value{k}, change);
    end
  elseif (builtin ("isstruct", value) && ! builtin ("isempty", value))
    for name = builtin ("__fieldnames__", value)'
      fields = __octnn_map_handles__ ({value.(name{1})}, change);
      [value.(name{1})] = fields{:};
    end
  end
end
