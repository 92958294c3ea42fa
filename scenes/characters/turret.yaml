title: A quick turret and a slow tank fire at a runner
seconds: 14
objects:
  - {floor: [0, 0, 50, 26]}
  - {at: [25, 1.5, 12], size: [4, 3, 2]}
actors:
  - {name: turret, behavior: turret, team: red, at: [14, 0, 4], facing: [0, 0, 1], aim: {yaw_limit: 70}}
  - {name: tank, behavior: turret, team: red, at: [36, 0, 4], facing: [0, 0, 1], radius: 1.2,
     aim: {mode: constant, turn_speed: 40, lock_on: 2, error: 1}, tuning: {damage: 30, attack_interval: 3}}
  - {name: runner, team: blue, at: [2, 0, 19], goal: [48, 0, 19], speed: 4, health: 200}
