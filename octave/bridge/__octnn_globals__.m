function __values__ = __octnn_globals__ (__values__)
  % Get the code's global variables as a struct, or set them from one.
  if (nargin == 1)
    for __name__ = builtin ("__fieldnames__", __values__)'
      builtin ("eval", ["global " __name__{1} "; " __name__{1} " = __values__.(__name__{1});"]);
    end
    return;
  end
  __values__ = builtin ("struct");
  for __name__ = builtin ("who", "global")'
    if (! builtin ("strcmp", __name__{1}, "__octnn_hits__"))
      builtin ("eval", ["global " __name__{1} "; __values__.(__name__{1}) = " __name__{1} ";"]);
    end
  end
end
