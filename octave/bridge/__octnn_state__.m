function value = __octnn_state__ (name, given, append)
  % Get, set or append to a value that outlives the user's `clear all`.
  mlock ();
  persistent state;
  if (nargin == 1)
    value = state.(name);
  elseif (nargin == 2)
    state.(name) = given;
  else
    state.(name){end+1} = given;
  end
end
