function steps = __octnn_steps__ (name, inputs, count)
  % How many operators and functions one call runs.
  profile clear;
  profile on;
  __octnn_attempt__ (name, inputs, count);
  profile off;
  steps = builtin ("sum", [profile("info").FunctionTable.NumCalls]);
end
