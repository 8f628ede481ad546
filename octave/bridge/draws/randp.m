function varargout = randp (varargin)
  varargout = __octnn_draw__ ("randp", varargin, nargout);
end
