function varargout = randg (varargin)
  varargout = __octnn_draw__ ("randg", varargin, nargout);
end
