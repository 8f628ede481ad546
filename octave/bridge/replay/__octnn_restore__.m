function inputs = __octnn_restore__ (inputs, setting)
  % Set a recorded call's globals, and make its handles again, each behind one that notes what it is asked.
  __octnn_state__ ("room", setting.room(:)');
  builtin ("clear", "-global");
  set_globals (__octnn_map_handles__ (setting.globals, @watched));
  inputs = __octnn_map_handles__ (inputs, @watched);
end

function set_globals (__values__)
  for __name__ = builtin ("__fieldnames__", __values__)'
    builtin ("eval", ["global " __name__{1} "; " __name__{1} " = __values__.(__name__{1});"]);
  end
end

function watcher = watched (stored)
  number = stored.number;
  handle = remade (stored);
  watcher = @(varargin) __octnn_ask__ (number, handle, varargin{:});
end

function handle = remade (stored)
  text = stored.recipe.text;
  code = ["__handle__ = " "@"(text(1) != "@") text ";"];
  handle = __octnn_run__ (code, __octnn_map_handles__ (stored.recipe.captured, @remade)).__handle__;
end
