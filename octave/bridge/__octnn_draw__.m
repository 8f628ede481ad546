function outputs = __octnn_draw__ (generator, inputs, count)
  % Draw as Octave does, and keep the numbers so that Python can be given the same ones.
  if (! builtin ("isempty", inputs) && builtin ("ischar", inputs{1}))
    outputs = {};
    [outputs{1:count}] = builtin (generator, inputs{:});
    return;
  end
  drawn = builtin (generator, inputs{:});
  setting = __octnn_state__ ("setting");
  is_plain = false;
  if (builtin ("strcmp", setting.probe, "draws"))
    builtin ("rand", 1, 100 + setting.turn);
    builtin ("randn", 1, 100 + setting.turn);
    drawn = builtin (generator, inputs{:});
  elseif (! builtin ("isempty", setting.draws))
    % Code may seed itself from the clock, yet a rerun must differ from the first run in one thing only.
    was_muted = __octnn_log__ (false);
    __octnn_log__ (was_muted);
    if (! was_muted)
      earlier = setting.draws{builtin("min", end, __octnn_count__ ("draws made"))};
      if (builtin ("size_equal", earlier, drawn))
        drawn = earlier;
      end
    end
  else
    is_plain = builtin ("isempty", inputs);
  end
  __octnn_log__ ("draws", {generator, drawn}, is_plain);
  outputs = {drawn};
end
