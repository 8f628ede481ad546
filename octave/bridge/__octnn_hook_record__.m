function outputs = __octnn_hook_record__ (name, original, inputs, count)
  % Keep a call's arguments: the first calls, ever rarer later ones, and those with new sizes or scalars.
  number = __octnn_count__ (name);
  bytes = builtin ("sizeof", inputs);
  keep = number <= builtin ("min", 50, 2^23 / bytes) || ! builtin ("bitand", number, number - 1);
  tally = __octnn_state__ ("tally");
  if (! builtin ("isfield", tally, [name " forms"]) || tally.([name " forms"]) < 20)
    form = name;
    for input = inputs
      form = [form builtin("sprintf", " %d", builtin ("size", input{1}))];
      if (builtin ("isnumeric", input{1}) && builtin ("isscalar", input{1}))
        form = [form builtin("sprintf", "=%g", input{1})];
      end
    end
    form = ["form " builtin("hash", "md5", form)];
    if (! builtin ("isfield", tally, form))
      __octnn_count__ (form);
      __octnn_count__ ([name " forms"]);
      keep = true;
    end
  end
  if (keep)
    __octnn_state__ ("notes", {name, number, inputs}, true);
  end
  outputs = {};
  [outputs{1:count}] = original (inputs{:});
end
