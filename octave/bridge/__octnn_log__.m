function taken = __octnn_log__ (name, entry)
  % Add an entry to the "draws", "exchanges" or "notes", or take all their entries. `true` mutes all, until `false`.
  mlock ();
  persistent is_muted = false;
  % Octave copies a cell to lengthen it, so a long log is kept in pieces.
  persistent pieces = builtin ("struct", "draws", {{}}, "exchanges", {{}}, "notes", {{}});
  persistent latest = pieces;
  if (nargin == 2)
    if (! is_muted)
      latest.(name){end+1} = entry;
      if (builtin ("numel", latest.(name)) == 128)
        pieces.(name){end+1} = latest.(name);
        latest.(name) = {};
      end
    end
  elseif (builtin ("islogical", name))
    taken = is_muted;
    is_muted = name;
  else
    taken = [pieces.(name){:}, latest.(name)];
    pieces.(name) = latest.(name) = {};
  end
end
