function value = __octnn_state__ (name, given)
  % Get or set a value that outlives the user's `clear all`.
  mlock ();
  persistent state;
  if (nargin == 1)
    value = state.(name);
  else
    state.(name) = given;
  end
end
