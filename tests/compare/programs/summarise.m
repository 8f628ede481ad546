function [stats, varargout] = summarise()
  global runs
  runs = 3;
  tic;
  v = [4 9 2.5 7];
  stats = struct('mean', mean(v) + 1, 'range', {{min(v) - 2, max(v) * 3}}, 'seconds', toc);
  stats.scale = @(x) x * 2;
  varargout = {sort(v)(2:end), fminbnd(@(t) (t - 1.25) ^ 2, 0, 5)};
  printf('%d values, sum %g\n', numel(v), sum(v) / 5);
  dlmwrite('values.txt', v' * 4);
end
