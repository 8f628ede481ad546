function outcomes = __octnn_cases__ (name, cases, count, seeds, settings)
  % Call a function on each case. settings{k} is what the hooks of case k are told; they answer in "notes".
  outcomes = {};
  % Not the code's own warnings: a hook's copy has another name than its function, and builds of Octave differ.
  builtin ("warning", "off", "Octave:function-name-clash", "local");
  builtin ("warning", "off", "Octave:missing-dependency", "local");
  for k = 1:builtin ("numel", cases)
    builtin ("rand", "state", seeds{k});
    builtin ("randn", "state", seeds{k});
    __octnn_state__ ("tally", builtin ("struct"));
    __octnn_state__ ("setting", settings{k});
    if (builtin ("isfield", settings{k}, "room"))
      cases{k} = __octnn_restore__ (cases{k}, settings{k});
    end
    printed = builtin ("evalc", "outcome = __octnn_attempt__ (name, cases{k}, count);");
    outcome.printed = printed(1:builtin ("min", end, 4000));
    outcome.draws = __octnn_log__ ("draws");
    outcome.notes = __octnn_log__ ("notes");
    outcome.tally = __octnn_state__ ("tally");
    outcomes{k} = outcome;
  end
end
