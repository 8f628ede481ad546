function outputs = __octnn_hook_record__ (name, original, inputs, count)
  % Keep a call's arguments and globals: the first calls, ever rarer later ones, and those unlike any before.
  number = __octnn_count__ (name);
  sizes = [builtin("cellfun", "size", inputs, 1), builtin("cellfun", "size", inputs, 2)];
  is_double = builtin ("cellfun", "isclass", inputs, "double");
  is_real = builtin ("cellfun", "isreal", inputs);
  counts = builtin ("cellfun", "prodofsize", inputs);
  scalars = builtin ("full", [inputs{is_double & is_real & counts == 1}]);
  % A port's entry check rests on these alone. Were they one with the sizes, a loop could crowd a new one out.
  whole = builtin ("floor", scalars);
  [~, first_equal] = builtin ("max", [sizes, scalars] == [sizes, scalars]');
  kind = [is_double, is_real, builtin("cellfun", "islogical", inputs), builtin("cellfun", "ndims", inputs), ...
          builtin("max", -1, builtin ("min", 3, [sizes, whole])), scalars == whole, first_equal];
  is_chosen = is_new ([name " forms"], [sizes, scalars], 20) | is_new ([name " kinds"], kind, 200) ...
              | ! builtin ("bitand", number, number - 1);
  if (is_chosen || number <= 50)
    call = __octnn_map_handles__ ({inputs, global_values()}, @recipe);
    if (is_chosen || number * builtin ("sizeof", call) <= 2^23)
      __octnn_log__ ("notes", {name, number, call{:}});
    end
  end
  outputs = {};
  [outputs{1:count}] = original (inputs{:});
end

function answer = is_new (group, traits, most)
  % Whether these traits are among the first `most` of their group, and were not seen before.
  tally = __octnn_state__ ("tally");
  group = group(builtin ("max", 1, end - 62):end);
  key = ["seen " builtin("hash", "md5", [group builtin("sprintf", " %g", traits)])];
  answer = ! builtin ("isfield", tally, key) && ! (builtin ("isfield", tally, group) && tally.(group) >= most);
  if (answer)
    __octnn_count__ (key);
    __octnn_count__ (group);
  end
end

function __values__ = global_values ()
  __values__ = builtin ("struct");
  for __name__ = builtin ("who", "global")'
    builtin ("eval", ["global " __name__{1} "; __values__.(__name__{1}) = " __name__{1} ";"]);
  end
end

function stored = recipe (handle)
  % What it takes to make the handle again: its text, and the values that it captured.
  stored = __octnn_storable__ (handle);
  stored.recipe.text = builtin ("func2str", handle);
  stored.recipe.captured = builtin ("struct");
  details = builtin ("functions", handle);
  if (builtin ("isfield", details, "workspace"))
    stored.recipe.captured = __octnn_map_handles__ (details.workspace{1}, @recipe);
  end
end
