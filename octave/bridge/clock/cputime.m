function [total, user, system] = cputime ()
  [~, user, system] = builtin ("cputime");
  user += __octnn_lag__ ();
  system += __octnn_lag__ ();
  total = user + system;
end
