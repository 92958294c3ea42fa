title: Light and weather
seconds: 14
# At night the sentry sees 6 m, and so spots the thief only under the lamp. Then fog hides even that.
objects:
  - {floor: [0, 0, 24, 24]}
environment: {hour: 23}
zones:
  - {name: lamp, shape: capsule, at: [14, 1, 12], size: [5, 9, 5], light: 1}
actors:
  - {name: sentry, team: red, at: [2, 0, 12], facing: [1, 0, 0], sight: true}
  - {name: thief, team: blue, at: [14, 0, 2], goal: [14, 0, 22]}
script:
  - {time: 7, environment: {weather: fog}}
  - {time: 7, actor: thief, go: [14, 0, 2]}
