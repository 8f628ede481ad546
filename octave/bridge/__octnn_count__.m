function count = __octnn_count__ (key)
  % How often this has been called with `key` in the present case.
  key = key(1:builtin ("min", end, 63));
  tally = __octnn_state__ ("tally");
  count = 1;
  if (builtin ("isfield", tally, key))
    count += tally.(key);
  end
  tally.(key) = count;
  __octnn_state__ ("tally", tally);
end
