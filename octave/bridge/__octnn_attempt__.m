function outcome = __octnn_attempt__ (name, inputs, count)
  % Call a function for `count` outputs; -1 takes the count from its signature. Errors are returned.
  outcome.outputs = {};
  outcome.failure = [];
  started = builtin ("tic");
  try
    if (count < 0)
      count = builtin ("nargout", name);
      if (count < 0)
        count = builtin ("max", 1, -count - 1);
      end
    end
    % Named targets, because [c{1:n}] = f () hides an output that f never set.
    targets = builtin ("sprintf", "o%d,", 1:count)(1:end-1);
    call = "builtin ('feval', name, inputs{:});";
    if (count > 0)
      call = ["[" targets "] = " call " outcome.outputs = {" targets "};"];
    end
    started = builtin ("tic");
    builtin ("eval", call);
  catch failure
    outcome.failure = __octnn_failure__ (failure);
  end
  outcome.seconds = builtin ("toc", started);
end
