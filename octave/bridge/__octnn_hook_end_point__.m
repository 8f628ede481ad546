function outputs = __octnn_hook_end_point__ (name, original, inputs, count)
  % An optimiser that ends where Python's did. It notes Octave's cost at both end points, which Python judges.
  [outputs{1:max (count, 1)}] = original (inputs{:});
  own = outputs{1};
  rivals = __octnn_state__ ("setting").rivals;
  rivals = [rivals{cellfun(@rows, rivals) == numel(own)}];
  if (isempty (rivals))
    return;
  end
  [~, nearest] = min (sumsq (rivals - own(:), 1));
  rival = reshape (rivals(:, nearest), size (own));
  if (isequal (rival, own))
    return;
  end

  % What the objective prints, draws and counts while the two points are weighed is no part of the run.
  shared = __octnn_globals__ ();
  generators = {builtin("rand", "state"), builtin("randn", "state")};
  was_muted = __octnn_log__ (true);
  evalc ("note = weighed (name, inputs, own, rival);");
  __octnn_log__ (was_muted);
  builtin ("rand", "state", generators{1});
  builtin ("randn", "state", generators{2});
  __octnn_globals__ (shared);
  __octnn_log__ ("notes", note);
  outputs{1} = rival;
  if (count > 1 && ! strcmp (name, "fmincg"))
    outputs{2} = note.python;
  end
end

function note = weighed (name, inputs, own, rival)
  cost = @(x) feval (inputs{1}, x);
  note = struct ("hook", "end point", "start", cost (inputs{2}), "octave", cost (own), "python", cost (rival));
  note.distance = max (abs (rival(:) - own(:)));
  note.size = max (abs (own(:)));
  note.least = min (note.octave, note.python);
  note.polished = numel (own) <= 500;  % fminunc keeps a dense Hessian.
  if (note.polished)
    has_gradient = strcmp (name, "fmincg") || (numel (inputs) > 2 && isstruct (inputs{3})
                                               && strcmpi (optimget (inputs{3}, "GradObj", "off"), "on"));
    options = optimset ("GradObj", merge (has_gradient, "on", "off"), "TolFun", 1e-13, "TolX", 1e-13);
    minimise = __octnn_state__ ("fminunc");
    [~, least] = minimise (inputs{1}, merge (note.python < note.octave, rival, own), options);
    note.least = min (note.least, least);
  end
end
