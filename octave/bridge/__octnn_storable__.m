function value = __octnn_storable__ (value)
  % Replace what a MAT-file cannot hold, such as a function handle, with a description of it.
  if (iscell (value))
    plain = cellfun (@isnumeric, value) | cellfun (@islogical, value) | cellfun (@ischar, value);
    value(! plain) = cellfun (@__octnn_storable__, value(! plain), "UniformOutput", false);
  elseif (isstruct (value))
    if (! isempty (value) && numfields (value) > 0)
      parts = __octnn_storable__ (struct2cell (value));
      value = reshape (cell2struct (parts, fieldnames (value), 1), size (value));
    end
  elseif (is_function_handle (value))
    value = struct ("octnn_opaque", ["function handle " func2str(value)]);
  elseif (! (isnumeric (value) || islogical (value) || ischar (value)))
    value = struct ("octnn_opaque", [class(value) " object"]);
  end
end
