title: Footsteps
seconds: 8
# Two pass a listener at the same distance. It hears the runner, and not the one who sneaks.
objects:
  - {floor: [0, 0, 40, 16]}
actors:
  - {name: listener, team: red, at: [20, 0, 8], hearing: {range: 11}}
  - {name: runner, team: blue, at: [2, 0, 3], speed: 5, goal: [38, 0, 3], footsteps: true}
  - {name: sneak, team: blue, at: [16, 0, 13], speed: 1, goal: [38, 0, 13], footsteps: true}
