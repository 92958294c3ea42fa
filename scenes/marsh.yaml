# Area costs. The road is the long way and the cheap one; the carter keeps to it, and leaves it where
# the marsh is narrowest. The wader does not mind wet feet, and goes straight but for the quicksand.
#
#   wits run scenes/marsh.yaml --picture marsh.png
#   wits path scenes/marsh.yaml --from 4,0,6 --to 76,0,10 --picture path.png
title: A road through marsh
seconds: 35
areas: {road: 0.5, marsh: 3, quicksand: 10}
objects:
  - {name: ground, floor: [0, 0, 80, 44]}
  - {name: hut, at: [40, 1.5, 27], size: [6, 3, 5], turn: 10, walkable: false}
  - {name: barn, at: [71, 2, 22], size: [5, 4, 8], walkable: false}
volumes:
  - {area: marsh, at: [40, 0, 22], size: [56, 2, 46]}
  - {area: quicksand, at: [42, 0, 9], size: [18, 2, 9], turn: 15, priority: 1}
  - {area: road, at: [16, 0, 23], size: [34, 2, 3], turn: 55, priority: 2}
  - {area: road, at: [40, 0, 36.3], size: [31, 2, 3], priority: 2}
  - {area: road, at: [60, 0, 26], size: [24.5, 2, 3], turn: -63, priority: 2}
actors:
  - {name: carter, at: [4, 0, 6], speed: 3.5, goal: [76, 0, 10]}
  - {name: wader, at: [4, 0, 3], speed: 2.5, goal: [76, 0, 7], area_costs: {marsh: 1, road: 1}}
