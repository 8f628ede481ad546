function outputs = __octnn_hook_signs__ (name, original, inputs, count)
  % svd or eig, with each vector given the sign that the same vector has in Python. Either sign is right.
  % Where Python's whole decomposition is offered and is as right, that is taken.
  [outputs{1:max (count, 1)}] = original (inputs{:});
  if (count < 2)
    return;
  end
  setting = __octnn_state__ ("setting");
  if (strcmp (setting.probe, "signs"))
    outputs = with_one_turned (name, outputs, setting.turn);
    return;
  end
  [outputs, is_adopted] = __octnn_adopt__ (name, inputs, outputs);
  if (is_adopted && ! setting.turns_again)
    return;
  end
  is_svd = strcmp (name, "svd") && count == 3;
  left = rival_signs (outputs{1});
  if (is_svd)
    right = rival_signs (outputs{3});
    % A pair of singular vectors can only turn together.
    paired = 1:min (numel (left), numel (right));
    left(paired) += right(paired) .* (left(paired) == 0);
    right(paired) = left(paired);
    outputs{3}(:, right < 0) *= -1;
  end
  outputs{1}(:, left < 0) *= -1;
  if (any (left < 0) || (is_svd && any (right < 0)))
    __octnn_log__ ("notes", struct ("hook", "signs"));
  end
end

function signs = rival_signs (vectors)
  % For each column, the sign of the first of Python's vectors that is parallel to it, or 0.
  signs = zeros (1, columns (vectors));
  for rivals = __octnn_state__ ("setting").rivals
    if (rows (rivals{1}) == rows (vectors) && isreal (vectors))
      cosines = (rivals{1} ./ sqrt (sumsq (rivals{1}, 1)))' * vectors ./ sqrt (sumsq (vectors, 1));
      [~, nearest] = max (abs (cosines), [], 1);
      cosines = cosines(sub2ind (size (cosines), nearest, 1:columns (cosines)));
      signs += sign (cosines) .* (abs (cosines) > 1 - 1e-6 & signs == 0);
      if (all (signs))
        return;
      end
    end
  end
end

function outputs = with_one_turned (name, outputs, turn)
  % Of all the vectors of this call's decompositions, the one with the number `turn` gets the other sign.
  sides = 1:2:1 + 2 * (strcmp (name, "svd") && numel (outputs) == 3);
  for k = 1:max (cellfun (@columns, outputs(sides)))
    if (__octnn_count__ ("vectors") == turn)
      for side = sides(cellfun (@columns, outputs(sides)) >= k)
        outputs{side}(:, k) *= -1;
      end
    end
  end
end
