function varargout = rande (varargin)
  varargout = __octnn_draw__ ("rande", varargin, nargout);
end
