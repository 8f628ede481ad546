function varargout = randperm (varargin)
  varargout = __octnn_draw__ ("randperm", varargin, nargout);
end
