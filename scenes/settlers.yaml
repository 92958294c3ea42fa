# Houses go up on generated hills. Only the tiles under each are baked again, and the carters find new ways.
title: Settlers
seconds: 30
bake: {tile: 16}
rebake: {delay: 0.5, tiles_per_update: 1}
objects:
  - {terrain: {size: [72, 48], height: 4, hill_width: 24, seed: 3}}
actors:
  - {name: first carter, at: [3, 2, 14], speed: 3, goal: [69, 2, 16]}
  - {name: second carter, at: [3, 2, 33], speed: 3, goal: [69, 2, 30]}
script:
  - {time: 1, add_object: {name: barn, at: [22, 2, 14], size: [8, 12, 11], turn: 20}}
  - {time: 3, add_object: {name: mill, at: [27, 2, 33], size: [7, 12, 7], turn: 45}}
  - {time: 7, add_object: {name: hall, at: [46, 2, 24], size: [7, 12, 24], turn: -10}}
  - {time: 12, add_object: {name: smithy, at: [59, 2, 11], size: [5, 12, 8]}}
