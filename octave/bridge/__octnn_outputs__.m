function outputs = __octnn_outputs__ (callee, inputs, count)
  % A call's outputs. Asked for none, a function may still give the one that would become `ans`.
  outputs = {};
  if (count == 0)
    [outputs{1:0}] = builtin ("feval", callee, inputs{:});
  else
    outcome = __octnn_attempt__ (callee, inputs, count);
    if (builtin ("isstruct", outcome.failure))
      builtin ("rethrow", outcome.failure);
    end
    outputs = outcome.outputs;
  end
end
