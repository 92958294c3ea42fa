# Sheep wander as a flock, and a shepherd leads a wedge across their field.
title: A flock and a formation
seconds: 30
objects:
  - {floor: [-35, -25, 35, 25]}
  - {at: [-10, 1, 9], size: [5, 2, 3], turn: 20}
  - {at: [14, 1, -10], size: [4, 2, 6], turn: -30}
actors:
  - {name: sheep, team: flock, count: 40, at: [0, 0, -10], circle: 9, speed: 2, steer: {kind: wander, at: [0, 0, 0], range: 20}, flock: true}
  - {name: shepherd, team: farm, at: [-28, 0, 18], facing: [1, 0, 0], speed: 2, goal: [28, 0, 14]}
  - {name: dog, team: farm, count: 4, at: [-31, 0, 18]}
script:
  - {time: 0, actor: shepherd, form_up: wedge, followers: [dog1, dog2, dog3, dog4], spacing: 2.5}
