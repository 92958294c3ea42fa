# The bake finds the jumps between roofs and the drops from them. The ladder is placed by hand.
title: Jumps and drops
seconds: 25
bake: {drop_height: 2, jump_distance: 3}
objects:
  - {floor: [0, 0, 44, 20]}
  - {name: first roof, at: [10, 2, 10], size: [8, 4, 8]}
  - {name: second roof, at: [20.5, 2, 10], size: [8, 4, 6]}
  - {name: shed, at: [27.5, 1.25, 10], size: [6, 2.5, 6]}
  - {name: woodpile, at: [32.5, 0.5, 10], size: [4, 1, 5]}
links:
  - {name: ladder, from: [5.2, 0, 10], to: [6.8, 4, 10]}
actors:
  - {name: runner, at: [2, 0, 3], goal: [20, 4, 10]}
script:
  - {time: 9, actor: runner, go: [41, 0, 10]}
