function varargout = randn (varargin)
  % Drawn data is moved as loaded data is.
  varargout = __octnn_draw__ ("randn", varargin, nargout);
  if (nargin == 0 || ! builtin ("ischar", varargin{1}))
    varargout{1} = __octnn_jitter__ (varargout{1});
  end
end
