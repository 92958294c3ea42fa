title: One guard raises the alarm, and three split up to search
seconds: 22
objects:
  - {floor: [0, 0, 44, 36]}
  - {wall: [14, 0, 14, 15]}
  - {wall: [14, 20, 14, 36]}
  - {wall: [14, 10, 20, 10]}
  - {wall: [23, 10, 30, 10]}
  - {wall: [14, 25, 20, 25]}
  - {wall: [23, 25, 30, 25]}
  - {wall: [30, 0, 30, 16]}
  - {wall: [30, 19, 30, 36]}
profiles:
  sentry: {extends: guard, team: red, tuning: {search_time: 15}}
actors:
  - {name: first, profile: sentry, at: [8, 0, 17.5], facing: [1, 0, 0]}
  - {name: second, profile: sentry, at: [5, 0, 9], facing: [-1, 0, 0]}
  - {name: third, profile: sentry, at: [5, 0, 26], facing: [-1, 0, 0]}
  - {name: thief, team: blue, at: [21.5, 0, 17.5], speed: 12, acceleration: 40}
script:
  - {time: 0.3, actor: thief, go: [34, 0, 28]}
