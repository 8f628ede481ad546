% Enlarge a picture by its nearest pixels, into an array that grows.
img = uint8(mod((1:80)' * (1:80), 256));
factor = 3;
[rows, cols] = size(img);
for i = 1:rows * factor
  for j = 1:cols * factor
    res(i, j) = img(ceil(i / factor), ceil(j / factor));
  end
end
fprintf('%d x %d, mean %.4f\n', size(res, 1), size(res, 2), mean(double(res(:))));
