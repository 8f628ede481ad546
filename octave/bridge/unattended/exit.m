function exit (varargin)
  error ("octnn:exits", "the code calls exit, which would end Octave");
end
