function outputs = __octnn_draw__ (generator, inputs, count)
  % Draw as Octave does, and keep the numbers so that Python can be given the same ones.
  if (! builtin ("isempty", inputs) && builtin ("ischar", inputs{1}))
    outputs = {};
    [outputs{1:count}] = builtin (generator, inputs{:});
  else
    outputs = {builtin(generator, inputs{:})};
    __octnn_log__ ("draws", {generator, outputs{1}});
  end
end
