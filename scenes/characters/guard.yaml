title: A guard chases, searches, flees and goes home
seconds: 75
objects:
  - {floor: [0, 0, 50, 36]}
  - {wall: [24, 8, 24, 22]}
  - {wall: [24, 22, 36, 22]}
  - {at: [38, 1.5, 8], size: [5, 3, 5]}
actors:
  - {name: guard, behavior: guard, team: red, at: [5, 0, 4], facing: [1, 0, 0], route: [[5, 0, 4], [18, 0, 4], [18, 0, 28], [5, 0, 28]]}
  - {name: thief, team: blue, at: [29, 0, 14], speed: 6}
script:
  - {time: 6, actor: thief, go: [22, 0, 4]}
  - {time: 14, actor: thief, go: [46, 0, 32]}
  - {time: 45, actor: thief, warp: [12, 0, 16]}
  - {time: 45.5, actor: guard, damage: 85, by: thief}
  - {time: 50, actor: thief, warp: [46, 0, 4]}
