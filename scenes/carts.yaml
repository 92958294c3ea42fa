# The carts cut no holes in the navmesh: walkers foresee where they will be, and idlers let them by.
title: Crossing a street between carts
seconds: 16
objects:
  - {floor: [-30, -18, 30, 18]}
obstacles:
  - {name: hay, at: [-12, 1, -3], size: [4, 2, 2], carve: false, velocity: [2.5, 0, 0]}
  - {name: ale, at: [-26, 1, -3], size: [3, 2, 2], carve: false, velocity: [2.5, 0, 0]}
  - {name: coach, at: [16, 1, 3], size: [5, 2, 2.2], carve: false, velocity: [-2.5, 0, 0]}
  - {name: stall, at: [3, 1, 8], size: [3, 2, 1.5], carve: false}
actors:
  - {name: north, team: red, count: 16, at: [-2, 0, -13], go_by: [0, 0, 26]}
  - {name: south, team: blue, count: 16, at: [4, 0, 13], go_by: [0, 0, -26]}
  - {name: idler, team: town, at: [14, 0, -3]}
