function varargout = yes_or_no (varargin)
  error ("octnn:waits", "yes_or_no waits for someone to type, and this run is unattended");
end
