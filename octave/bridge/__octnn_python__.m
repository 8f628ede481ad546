function varargout = __octnn_python__ (number, ~, varargin)
  % Call one of Python's callables, and make the calls that it asks for meanwhile.
  call.arguments = __octnn_storable__ (__octnn_functions__ ("export", varargin));
  [call.arguments, call.arrays] = __octnn_arrays__ (call.arguments);
  call.callable = number;
  call.nargout = nargout;
  call.released = __octnn_functions__ ("released");
  message = __octnn_post__ (call);
  while (builtin ("isfield", message, "name"))
    message = __octnn_post__ (answer_within (message));
  end
  varargout = __octnn_functions__ ("import", message.outputs, message.released);
  if (! builtin ("isempty", message.error))
    builtin ("error", message.error{1}, "%s", message.error{2});
  end
end

function reply = answer_within (request)
  % The outer call's folder and path hold, unless this one is for a file elsewhere.
  if (builtin ("isempty", request.folder))
    reply = __octnn_answer__ (request);
  else
    outer = {builtin("pwd"), builtin("path")};
    builtin ("addpath", outer{1});
    builtin ("cd", request.folder);
    reply = __octnn_answer__ (request);
    builtin ("cd", outer{1});
    builtin ("path", outer{2});
  end
end
