function value = __octnn_comparable__ (value)
  % A result in a form that a MAT-file holds: a Map as a struct, and a large diagonal matrix as a sparse one.
  if (builtin ("iscell", value))
    is_plain = builtin ("cellfun", "isreal", value) & builtin ("cellfun", "prodofsize", value) <= 2^20;
    for k = builtin ("find", ! is_plain(:))'
      value{k} = __octnn_comparable__ (value{k});
    end
  elseif (builtin ("isstruct", value) && ! builtin ("isempty", value))
    for name = builtin ("__fieldnames__", value)'
      fields = __octnn_comparable__ ({value.(name{1})});
      [value.(name{1})] = fields{:};
    end
  elseif (builtin ("isa", value, "containers.Map"))
    value = builtin ("struct", "octnn_keys", {value.keys()}, "octnn_values", {__octnn_comparable__(value.values ())});
  elseif (builtin ("numel", value) > 2^20 && ! builtin ("issparse", value)
          && builtin ("sizeof", value) < builtin ("numel", value) && builtin ("rows", value) > 1)
    value = builtin ("sparse", value);
  end
end
