title: A fighter picks its blows by what its target does
seconds: 25
objects:
  - {floor: [0, 0, 40, 16]}
actors:
  - {name: fighter, behavior: melee, team: red, at: [4, 0, 8], facing: [1, 0, 0]}
  - {name: knight, team: blue, at: [14, 0, 8], facing: [-1, 0, 0], speed: 3, health: 200}
script:
  - {time: 5, actor: knight, facing: [1, 0, 0]}
  - {time: 10, actor: knight, go: [36, 0, 8]}
