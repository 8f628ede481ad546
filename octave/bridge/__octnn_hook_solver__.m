function outputs = __octnn_hook_solver__ (name, original, inputs, count)
  % A solver that gives another answer, as right as its own, to show which results come from it.
  % The probe "solvers" moves the solution by its tolerance; "route" changes all that tells of the way there.
  setting = __octnn_state__ ("setting");
  [outputs{1:max (count, 1)}] = original (inputs{:});
  is_ode = strncmp (name, "ode", 3);
  ends = 1 + ! any (strcmp (name, {"fmincg", "lsode"}));
  if (strcmp (setting.probe, "route"))
    generators = {builtin("rand", "state"), builtin("randn", "state")};
    was_muted = __octnn_log__ (true);
    [~] = original (inputs{:});  % Whatever the objective prints or counts now doubles.
    __octnn_log__ (was_muted);
    builtin ("rand", "state", generators{1});
    builtin ("randn", "state", generators{2});
    outputs(ends + 1:end) = cellfun (@changed, outputs(ends + 1:end), "UniformOutput", false);
    return;
  end
  for k = 1 + is_ode:min (ends, numel (outputs))
    if (isfloat (outputs{k}))
      % The second output is mostly what is left of the objective, which may be next to nothing.
      outputs{k} = nudged (outputs{k}, setting.turn, merge (k == 2 && ! is_ode, 1e-7, 1e-10));
    end
  end
end

function x = nudged (x, turn, least)
  % Odd and even turns go opposite ways. In the first two all entries move alike.
  direction = 1;
  if (turn > 2)
    direction = sign (sin (1e6 * abs (x) + reshape (1:numel (x), size (x))));
  end
  x += (-1) ^ turn * direction .* (1e-6 * (abs (x) + min (max (abs (x(:))), 1) / 10) + least);
end

function value = changed (value)
  if (isstruct (value))
    value = structfun (@changed, value, "UniformOutput", false);
  elseif (isnumeric (value) || islogical (value))
    value = 1.01 * value + 1;
  elseif (ischar (value))
    value = ["another " value];
  end
end
