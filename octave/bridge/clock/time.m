function seconds = time ()
  % Over a year ahead, and on another day, hour and minute. clock, now and date read this.
  seconds = builtin ("time") + 34567890 + __octnn_lag__ ();
end
