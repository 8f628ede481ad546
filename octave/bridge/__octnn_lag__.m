function seconds = __octnn_lag__ ()
  % What the clocks in clock/ add to a reading. It grows, so that durations change too, but ever more slowly.
  seconds = 1.2345678 * builtin ("log2", 1 + __octnn_count__ ("clock readings"));
end
