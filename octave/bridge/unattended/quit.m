function quit (varargin)
  error ("octnn:exits", "the code calls quit, which would end Octave");
end
