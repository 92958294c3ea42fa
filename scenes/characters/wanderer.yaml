title: A wanderer roams, and chases what comes near
seconds: 45
objects:
  - {floor: [0, 0, 70, 40]}
  - {at: [16, 1.5, 20], size: [6, 3, 6]}
actors:
  - {name: wanderer, behavior: wanderer, team: red, at: [5, 0, 5], route: [[5, 0, 5], [28, 0, 6], [27, 0, 34], [6, 0, 33]]}
  - {name: runner, team: blue, at: [66, 0, 20], speed: 11, acceleration: 20}
script:
  - {time: 15, actor: runner, go: [24, 0, 20]}
  - {time: 25, actor: runner, go: [68, 0, 38]}
