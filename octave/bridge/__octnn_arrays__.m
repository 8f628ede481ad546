function [value, news] = __octnn_arrays__ (value)
  % Put a number in the place of each large array in `value`, so that one which Python has is not sent again.
  % `news` has the arrays that it lacks, and the numbers of those that it should go on keeping.
  % With no argument, forget them all.
  mlock ();
  persistent kept = {};  % The latest used comes last.
  persistent count = 0;
  news = [];
  if (nargin == 0)
    kept = {};
  elseif (is_large (value))
    [value, table] = numbered (value, builtin ("struct", "kept", {kept}, "count", count, "sent", {{}}));
    kept = table.kept(builtin ("max", 1, end - 7):end);
    count = table.count;
    news.sent = table.sent;
    news.kept = builtin ("cellfun", @(entry) entry.number, kept);
  end
end

function answer = is_large (value)
  answer = builtin ("sizeof", value) >= 2^18;
end

function [value, table] = numbered (value, table)
  if (builtin ("iscell", value) && builtin ("numel", value) <= 100)
    for k = 1:builtin ("numel", value)
      if (is_large (value{k}))
        [value{k}, table] = numbered (value{k}, table);
      end
    end
  elseif (builtin ("isstruct", value) && builtin ("numel", value) == 1)
    [fields, table] = numbered (builtin ("struct2cell", value), table);
    value = builtin ("cell2struct", fields, builtin ("__fieldnames__", value), 1);
  elseif ((builtin ("isnumeric", value) || builtin ("islogical", value)) && ! builtin ("issparse", value))
    [entry, table] = looked_up (builtin ("full", value), table);
    table.kept{end+1} = entry;
    value = builtin ("struct", "octnn_opaque", "array", "array", entry.number);
  end
end

function [entry, table] = looked_up (array, table)
  for k = builtin ("numel", table.kept):-1:1
    entry = table.kept{k};
    if (is_same (array, entry))
      table.kept(k) = [];
      return;
    end
  end
  % `!=` is the quicker test, but it takes -0 for 0, and no NaN for itself.
  is_plain = (! builtin ("isfloat", array)
              || (builtin ("isreal", array) && builtin ("all", builtin ("abs", array(:)) > 0)));
  entry = builtin ("struct", "number", ++table.count, "array", array, "bits", []);
  if (! is_plain)
    entry.bits = bits (array);
  end
  table.sent{end+1} = {entry.number, array};
end

function answer = is_same (array, entry)
  % Octave shows no array's identity, so the numbers are compared. A few first, as most arrays differ there.
  known = entry.array;
  few = 1:997:builtin ("numel", known);
  answer = (builtin ("size_equal", array, known)
            && builtin ("strcmp", builtin ("class", array), builtin ("class", known))
            && builtin ("isreal", array) == builtin ("isreal", known)
            && ! builtin ("any", array(few) != known(few) & known(few) == known(few)));
  if (answer && builtin ("isempty", entry.bits))
    answer = ! builtin ("any", array(:) != known(:));
  elseif (answer)
    answer = ! builtin ("any", bits (array) != entry.bits);
  end
end

function words = bits (array)
  words = builtin ("typecast", array(:), builtin ("merge", builtin ("isa", array, "double"), "uint64", "uint32"));
end
