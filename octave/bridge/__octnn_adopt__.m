function [outputs, is_adopted] = __octnn_adopt__ (name, inputs, outputs)
  % Put Python's vectors in the place of svd's or eig's, if they fit this matrix too. The values stay Octave's.
  % The vectors of a repeated value may turn within their subspace, and those of close values lose digits.
  is_adopted = false;
  offered = __octnn_state__ ("setting").decompositions;
  A = inputs{1};
  is_eig = strcmp (name, "eig");
  if (isempty (offered) || isempty (A) || ! isreal (A) || ! all (cellfun (@isreal, outputs))
      || (is_eig && (numel (inputs) > 1 || numel (outputs) > 2)))
    return;
  end
  A = full (A);
  values = outputs{2}(1:rows (outputs{2}) + 1:end)(1:min (size (A)))(:);
  order = 1:columns (outputs{1});
  if (is_eig)
    [values, order] = sort (values, "descend");
  end
  own = {outputs{1}(:, order), outputs{3:end}};
  rounding = 4 * max ([size(A), 16]) * eps (class (values));
  % In a badly scaled matrix, an error that is small beside the largest value may still swamp a whole row.
  scales = [max(abs (A), [], 1), max(abs (A), [], 2)'];
  tolerance = min ([rounding * max(abs (values)), scales(scales > 0) / 1000]);

  % The two sides mostly decompose in the same order, so the search starts after the last find.
  tally = __octnn_state__ ("tally");
  last = 0;
  if (isfield (tally, "adopted"))
    last = tally.adopted;
  end
  for place = mod (last + (0:min (numel (offered), 32) - 1), numel (offered)) + 1
    rival = offered{place};
    % The vectors of X are also those of X' * X and of X * X'.
    for pair = {rival.left, rival.right, rival.left; rival.right, rival.right, rival.left}
      if (decomposes (A, pair{:}, values, rounding, tolerance) && (! is_eig || isequal (pair{:})))
        vectors = cellfun (@completed, pair(1:numel (own))', own, "UniformOutput", false);
        distance = max (cellfun (@apart, vectors, own));
        outputs{1}(:, order) = vectors{1};
        outputs(3:end) = vectors(2:end);
        tally.adopted = place;
        __octnn_state__ ("tally", tally);
        __octnn_log__ ("notes", struct ("hook", "decomposition", "distance", distance));
        is_adopted = true;
        return;
      end
    end
  end
end

function answer = decomposes (A, left, right, values, rounding, tolerance)
  % Whether these are orthonormal vectors that give A with Octave's own values. Those of zeros may be missing.
  k = 1:min ([numel(values), columns(left), columns(right)]);
  is_orthonormal = @(Q) all (abs (Q' * Q - eye (columns (Q)))(:) <= 16 * rounding);
  answer = (isequal (size (A), [rows(left), rows(right)])
            && norm (A * right(:, 1) - values(1) * left(:, 1)) <= tolerance
            && all (abs (A - (left(:, k) .* values(k)') * right(:, k)')(:) <= tolerance)
            && is_orthonormal (left) && is_orthonormal (right));
end

function vectors = completed (vectors, own)
  % As many vectors as Octave has, and of its class.
  if (columns (vectors) < columns (own))
    [basis, ~] = qr (vectors);
    vectors = [vectors, basis(:, columns (vectors) + 1:end)];
  end
  vectors = cast (vectors(:, 1:columns (own)), class (own));
end

function distance = apart (vectors, own)
  distance = max (min (max (abs (vectors - own), [], 1), max (abs (vectors + own), [], 1)));
end
