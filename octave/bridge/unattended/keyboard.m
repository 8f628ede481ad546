function varargout = keyboard (varargin)
  error ("octnn:waits", "keyboard waits for someone to type, and this run is unattended");
end
