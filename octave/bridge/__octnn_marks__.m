function before = __octnn_marks__ (hits)
  % Exchange the row in which marked code notes each statement that it runs.
  global __octnn_hits__
  before = __octnn_hits__;
  __octnn_hits__ = hits;
end
