% Two ways to sort.
v = rand(1, 1500);
a = insertionSort(v(1:400));
b = mergeSort(v);
fprintf('%d %d %.6f\n', issorted(a), isequal(b, sort(v)), b(750));
