function varargout = rand (varargin)
  varargout = __octnn_draw__ ("rand", varargin, nargout);
end
