function varargout = scanf (varargin)
  error ("octnn:waits", "scanf waits for someone to type, and this run is unattended");
end
