function value = __octnn_recipe__ (value)
  % Replace each handle with what it takes to make it again: its text, and the values that it captured.
  value = __octnn_map_handles__ (value, @recipe);
end

function stored = recipe (handle)
  stored = builtin ("struct", "octnn_opaque", ["function handle " builtin("func2str", handle)]);
  stored.recipe.text = builtin ("func2str", handle);
  stored.recipe.captured = builtin ("struct");
  details = builtin ("functions", handle);
  if (builtin ("isfield", details, "workspace"))
    stored.recipe.captured = __octnn_recipe__ (details.workspace{1});
  end
end
