function quit (status = 0, varargin)
  __octnn_state__ ("exit_status", status(1) * builtin ("isnumeric", status));
  error ("octnn:exits", "the code calls quit, which would end Octave");
end
