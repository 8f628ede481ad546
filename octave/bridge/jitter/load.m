function loaded = load (varargin)
  % load, with the data moved by a rounding error or two: how far do a script's results move in turn?
  data = builtin ("load", varargin{:});
  is_table = ! builtin ("isstruct", data);
  if (is_table)
    [~, stem] = fileparts (varargin{find (! strncmp (varargin, "-", 1), 1)});
    data = struct (regexprep (stem, '\W', "_"), data);
  end
  for [value, name] = data
    data.(name) = value = __octnn_jitter__ (value);
    if (nargout == 0)
      assignin ("caller", name, value);
    end
  end
  if (nargout > 0)
    loaded = merge (is_table, value, data);
  end
end
