function inputs = __octnn_restore__ (call)
  % Set a call's globals, and make its handles again, each behind one that notes what it is asked.
  builtin ("clear", "-global");
  inputs = call.arguments;
  shared = call.globals;
  if (call.has_handles)
    __octnn_state__ ("room", call.room(:)');
    shared = __octnn_map_handles__ (shared, @watched);
    inputs = __octnn_map_handles__ (inputs, @watched);
  end
  __octnn_globals__ (shared);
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
