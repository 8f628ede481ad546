function __octnn_turn__ (turn, most)
  % Stop a call on an invented input that may never end. `turn` counts the turns of its loops, from 1.
  persistent start
  if (turn == 1)
    start = builtin ("cputime");
  elseif (turn > most || builtin ("cputime") - start > 0.3)
    builtin ("error", "it runs too long");
  end
end
