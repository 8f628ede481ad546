function [calls, reports, outputs] = trace_fminunc(setup, count)
  % Minimise what the line SETUP defines. A row of CALLS is the outputs asked for, the size of x, and x.
  % A row of REPORTS is what the OutputFcn was told.
  global trace;
  trace = struct('calls', [], 'reports', []);
  state = warning('off', 'all');
  restore = onCleanup(@() warning(state));
  options = struct(); g = []; stop = @(v) false;
  eval(setup);
  options.OutputFcn = @(x, v, state) report(x, v, state, stop);
  [outputs{1:count}] = fminunc(@(x) logged(x, f, g), x0, options);
  [calls, reports] = deal(trace.calls, trace.reports);
end

function [cost, slope] = logged(x, f, g)
  global trace;
  trace.calls(end + 1, :) = [nargout, size(x), x(:)'];
  cost = f(x);
  if nargout > 1
    slope = g(x);
  end
end

function answer = report(x, v, state, stop)
  global trace;
  trace.reports(end + 1, :) = [strcmp(state, 'iter'), v.iter, v.funccount, v.fval, x', v.searchdirection'];
  answer = stop(v);
end
