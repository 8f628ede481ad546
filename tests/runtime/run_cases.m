function outcomes = run_cases(sources)
  % For each line: the variables that it leaves, what it prints, and its error.
  state = warning('off', 'all');
  outcomes = cellfun(@outcome, sources, 'UniformOutput', false);
  warning(state);
end

function result = outcome(source)
  try
    [left, printed] = variables(source);
    result = {describe(left), printed};
  catch failure
    result = {failure.message};
  end
  format;
end

function [left__, printed__] = variables(source__)
  printed__ = evalc(source__);
  left__ = struct();
  for name__ = setdiff(who()', {'source__', 'printed__', 'left__'})
    left__.(name__{1}) = eval(name__{1});
  end
end

function text = describe(x)
  % Class, size and content as JSON, which keeps what a MAT-file would lose, such as 1x0 text.
  names = {};
  if is_function_handle(x)
    parts = {};
  elseif isstruct(x)
    names = fieldnames(x);
    parts = cellfun(@describe, struct2cell(x(:)), 'UniformOutput', false);
  elseif iscell(x)
    parts = cellfun(@describe, x, 'UniformOutput', false);
  else
    names = regexp(typeinfo(x), merge(numel(x) > 1, 'sparse|diagonal|permutation', 'sparse'), 'match');
    numbers = double(full(x(:)));
    parts = arrayfun(@(z) sprintf('["%.17g","%.17g"]', real(z), imag(z)), numbers, 'UniformOutput', false);
  end
  names = cellfun(@(name) ['"' name '"'], names, 'UniformOutput', false);
  text = ['["' class(x) '",[' sprintf('%d,', size(x))(1:end - 1) '],[' strjoin(names(:)', ',') '],[' strjoin(parts(:)', ',') ']]'];
end
