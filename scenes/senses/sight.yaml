title: Sight
seconds: 11
# A thief crosses a sentry's view behind a hut and a low wall. The sentry needs time to notice, loses the thief
# behind the hut, and remembers where it last saw it. The lookout sees by a fan of rays.
objects:
  - {floor: [0, 0, 36, 30]}
  - {name: hut, at: [13, 1.5, 18], size: [3, 3, 5]}
  - {name: low wall, wall: [12, 6, 12, 11], height: 1.3}
actors:
  - {name: sentry, team: red, at: [3, 0, 14], facing: [1, 0, 0], sight: {notice: 0.3}}
  - {name: lookout, team: red, at: [33, 0, 4], facing: [-1, 0, 1], sight: {mode: fan, range: 12}}
  - {name: thief, team: blue, at: [16, 0, 2], speed: 2, goal: [16, 0, 20]}
