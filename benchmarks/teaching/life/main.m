% Conway's game of life on a torus.
board = rand(20) > 0.6;
population = [];
for generation = 1:8
  board = nextBoard(board);
  population = [population, sum(board(:))];
end
disp(population);
