function __variables__ = __octnn_run__ (varargin)
  % Run the code varargin{1} among the variables varargin{2}, and return the variables that it leaves.
  __octnn_state__ ("code", varargin{1});
  for __name__ = builtin ("__fieldnames__", varargin{2})'
    builtin ("eval", [__name__{1} " = varargin{2}.(__name__{1});"]);
  end
  builtin ("clear", "varargin", "__name__", "ans");
  builtin ("eval", __octnn_state__ ("code"));

  __names__ = builtin ("who");
  __variables__ = builtin ("struct");
  for __name__ = __names__'
    __variables__.(__name__{1}) = builtin ("eval", [__name__{1} ";"]);
  end
end
