function next = nextBoard(board)
  [m, n] = size(board);
  next = false(m, n);
  for r = 1:m
    for c = 1:n
      alive = 0;
      for dr = -1:1
        for dc = -1:1
          if dr ~= 0 || dc ~= 0
            alive = alive + board(mod(r + dr - 1, m) + 1, mod(c + dc - 1, n) + 1);
          end
        end
      end
      next(r, c) = alive == 3 || (board(r, c) && alive == 2);
    end
  end
end
