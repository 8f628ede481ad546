function varargout = rand (varargin)
  if (! nargin && (drawn = __octnn_log__ ()))
    varargout = {drawn};
  else
    varargout = __octnn_draw__ ("rand", varargin, nargout);
  end
end
