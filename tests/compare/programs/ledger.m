started = tic;
names = {'rent', 'food', 'bus'};
amounts = [700 212.5 48];
for k = 1:3
  items(k).name = names{k};
  items(k).share = amounts(k) / sum(amounts);
end
report.total = sum(amounts) * 12;
report.parts = {amounts(1:2) + 5, 'monthly'};
report.timing = [numel(names), toc(started)];
for first = 1:3
  if amounts(first) < 300, break; end
end
printf('Spent %.2f on %d items\n', report.total / 52, 3);
if report.total > 9000, disp('over budget'); else, disp('within budget'); end
fid = fopen('ledger.txt', 'w');
for k = 1:3
  fprintf(fid, '%s %.1f\n', names{k}, amounts(k) * 1.2);
end
fclose(fid);
