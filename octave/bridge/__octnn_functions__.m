function value = __octnn_functions__ (action, value, unwanted)
  % Functions cross as numbers. Each side keeps its own until the other says that it has let go of them.
  mlock ();
  persistent handles = {};
  persistent vacant = [];
  persistent released = {};
  switch (action)
    case "import"  % Python's values; `unwanted` are the numbers of the handles that it has dropped.
      value = __octnn_map_handles__ (value, @imported);
      for number = unwanted(:)'
        handles{number} = [];
        vacant(end+1) = number;
      end
    case "export"
      value = __octnn_map_handles__ (value, @exported);
    case "keep"
      if (builtin ("isempty", vacant))
        vacant = builtin ("numel", handles) + 1;
      end
      handles{vacant(end)} = value;
      value = vacant(end);
      vacant(end) = [];
    case "find"
      value = handles{value};
    case "release"
      released{end+1} = value;
    case "released"
      value = released;
      released = {};
  end
end

function handle = imported (mark)
  if (builtin ("isfield", mark, "handle"))
    handle = __octnn_functions__ ("find", mark.handle);
  else
    number = mark.callable;
    keeper = builtin ("onCleanup", @() __octnn_functions__ ("release", number));
    handle = @(varargin) __octnn_python__ (number, keeper, varargin{:});
  end
end

function mark = exported (handle)
  mark = __octnn_storable__ (handle);
  if (builtin ("isstruct", handle))  % It is a description already.
    return;
  elseif (builtin ("strncmp", mark.octnn_opaque, "function handle @(varargin) __octnn_python__ (", 46))
    mark.callable = builtin ("functions", handle).workspace{1}.number;
  else
    mark.handle = __octnn_functions__ ("keep", handle);
  end
end
