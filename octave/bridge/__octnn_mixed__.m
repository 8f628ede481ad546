function [calls, status] = __octnn_mixed__ (script, entries, checks, typist)
  % Run a script with Python's functions in the place of their twins. `calls` is the profiler's tree.
  __octnn_state__ ("typist", typist);
  __octnn_state__ ("in_twin", false);
  here = builtin ("pwd");
  for k = 1:builtin ("numel", entries)
    builtin ("cd", entries{k}.folder);
    entries{k}.twin = builtin ("str2func", entries{k}.name);
    entries{k}.checks = checks;
  end
  builtin ("cd", here);
  for entry = entries
    builtin ("eval", stand_in (entry{1}.name));
    builtin ("feval", entry{1}.name, entry{1});
  end

  builtin ("__parse_file__", script);  % `source` would keep a syntax error's line to itself.
  status = 0;
  __octnn_state__ ("script", script);
  builtin ("__profiler_enable__", true);
  try
    builtin ("evalin", "base", 'builtin ("source", __octnn_state__ ("script"));');
  catch failure
    if (! builtin ("strcmp", failure.identifier, "octnn:exits"))
      builtin ("rethrow", failure);
    end
    status = __octnn_state__ ("exit_status");
  end
  builtin ("__profiler_enable__", false);
  [table, tree] = builtin ("__profiler_data__");
  calls = flattened (tree, {table.FunctionName});
end

function code = stand_in (name)
  % A locked command-line function beats every file, and outlives `clear all`. Its first call sets it up.
  % What a twin calls is Octave's throughout.
  code = ["function varargout = " name " (varargin)\n" ...
          "  persistent entry = varargin{1};\n" ...
          "  persistent is_ready = false;\n" ...
          "  varargout = {};\n" ...
          "  if (! is_ready)\n" ...
          "    mlock ();\n" ...
          "    is_ready = true;\n" ...
          "  elseif (! entry.checks)\n" ...
          "    [varargout{1:nargout}] = entry.python (varargin{:});\n" ...
          "  elseif (__octnn_state__ ('in_twin'))\n" ...
          "    [varargout{1:nargout}] = entry.twin (varargin{:});\n" ...
          "  else\n" ...
          "    outcome = __octnn_twin__ (entry.twin, varargin, nargout);\n" ...
          "    [varargout{1:nargout}] = entry.python (varargin{:}, outcome);\n" ...
          "  end\n" ...
          "end"];
end

function columns = flattened (tree, names)
  % Each node's parent (0 for the root), name, calls and own seconds. Parents come before their children.
  nodes = builtin ("num2cell", tree(:)');
  parents = builtin ("zeros", builtin ("size", nodes));
  k = 0;
  while (++k <= builtin ("numel", nodes))
    for child = nodes{k}.Children(:)'
      if (! builtin ("isempty", child))
        nodes{end+1} = child;
        parents(end+1) = k;
      end
    end
  end
  nodes = [nodes{:}];
  columns = {parents, names([nodes.Index]), [nodes.NumCalls], [nodes.SelfTime]};
end
