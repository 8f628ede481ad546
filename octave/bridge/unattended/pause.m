function state = pause (varargin)
  % Nobody is there to press a key. A pause of some seconds is skipped too.
  if (nargout > 0)
    state = "off";
  end
end
