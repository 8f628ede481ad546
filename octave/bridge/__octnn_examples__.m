function lists = __octnn_examples__ (varargin)
  % The argument lists that the codes varargin{1} leave, but for those that fail or pass varargin{2} bytes.
  lists = {};
  builtin ("rand", "state", 2^20);
  builtin ("randn", "state", 2^20);
  for code = varargin{1}
    try
      list = __octnn_recipe__ (__octnn_run__ (code{1}, builtin ("struct")).arguments__);
      if (builtin ("sizeof", list) <= varargin{2})
        lists{end+1} = list;
      end
    end
  end
end
