function __octnn_keep_originals__ (varargin)
  % Take handles to Octave's own functions of these names, before hooks come to stand in front of them.
  for name = varargin
    __octnn_state__ (name{1}, str2func (name{1}));
  end
end
