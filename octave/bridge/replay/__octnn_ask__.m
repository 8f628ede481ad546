function varargout = __octnn_ask__ (number, handle, varargin)
  % Call a handle, and note the question and the answer. What it prints, draws and asks on the way is its own.
  notes = __octnn_state__ ("notes");
  draws = __octnn_state__ ("draws");
  room = __octnn_state__ ("room");
  varargout = {};
  raised = {};
  try
    builtin ("evalc", "[varargout{1:nargout}] = handle (varargin{:});");
  catch failure
    raised = {failure.message, failure.identifier};
  end
  __octnn_state__ ("notes", notes);
  __octnn_state__ ("draws", draws);
  notes = [];  % or the next line would copy them
  __octnn_state__ ("notes", {number, varargin, varargout, raised}, true);
  room -= [1, builtin("sizeof", {varargin, varargout})];
  __octnn_state__ ("room", room);
  if (builtin ("any", room < 0))
    __octnn_state__ ("notes", {});
    __octnn_count__ ("out of room");
    builtin ("error", "octnn:room", "out of room");
  elseif (! builtin ("isempty", raised))
    builtin ("rethrow", failure);
  end
end
