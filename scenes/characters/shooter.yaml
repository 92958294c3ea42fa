title: A shooter stands, fires, and runs to where it last saw
seconds: 35
objects:
  - {floor: [0, 0, 40, 24]}
  - {wall: [24, 0, 24, 12]}
  - {wall: [24, 12, 32, 12]}
actors:
  - {name: shooter, behavior: shooter, team: red, at: [4, 0, 18], facing: [1, 0, 0], route: [[4, 0, 18], [14, 0, 18]]}
  - {name: thief, team: blue, at: [35, 0, 6], speed: 4}
script:
  - {time: 1, actor: thief, go: [26, 0, 17]}
  - {time: 10, actor: thief, go: [26, 0, 3]}
