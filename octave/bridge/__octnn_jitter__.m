function value = __octnn_jitter__ (value)
  % Move each number that is not whole by a rounding error or two, differently for each setting.
  if (builtin ("isfloat", value) && ! builtin ("issparse", value))
    phase = builtin ("sin", __octnn_state__ ("setting") * 1e3 * (1:builtin ("numel", value))');
    value(:) = value(:) .* (1 + 2 * builtin ("eps", builtin ("class", value)) * phase .* (value(:) != builtin ("round", value(:))));
  end
end
