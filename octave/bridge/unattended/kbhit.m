function varargout = kbhit (varargin)
  error ("octnn:waits", "kbhit waits for someone to type, and this run is unattended");
end
