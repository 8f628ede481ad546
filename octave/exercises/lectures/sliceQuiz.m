function D2 = sliceQuiz(DVec, rows1, columns1, rows2, columns2)
  before = rows1 * columns1;
  D2 = reshape(DVec(before + 1:before + rows2 * columns2), rows2, columns2);
end
