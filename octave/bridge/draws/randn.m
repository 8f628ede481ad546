function varargout = randn (varargin)
  varargout = __octnn_draw__ ("randn", varargin, nargout);
end
