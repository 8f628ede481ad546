function outcome = __octnn_twin__ (twin, inputs, count)
  % Run the .m function for a check, unseen. Its outputs, what it prints, and the globals that it changes.
  before = __octnn_globals__ ();
  __octnn_state__ ("in_twin", true);
  builtin ("__profiler_enable__", false);
  if (count == 0)
    printed = builtin ("evalc", 'outcome = __octnn_attempt__ ("__octnn_outputs__", {twin, inputs, 0}, 1);');
    outcome.outputs = [{}, outcome.outputs{:}];
  else
    printed = builtin ("evalc", "outcome = __octnn_attempt__ (twin, inputs, count);");
  end
  builtin ("__profiler_enable__", true);
  __octnn_state__ ("in_twin", false);
  outcome.printed = printed;
  outcome.globals = {};
  after = __octnn_globals__ ();
  for name = builtin ("__fieldnames__", after)'
    value = after.(name{1});
    if (builtin ("isfield", before, name{1}))
      is_changed = ! isequaln (before.(name{1}), value);
    else
      is_changed = ! builtin ("isempty", value);
    end
    outcome.globals = [outcome.globals, name(is_changed)];
  end
end
