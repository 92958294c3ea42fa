title: Touch
seconds: 5
# A porter walks up to a sleeper, who feels it. Then a stone hits the sleeper from afar, and gives the thrower away.
objects:
  - {floor: [0, 0, 16, 10]}
actors:
  - {name: sleeper, team: red, at: [8, 0, 5], priority: 0, touch: {margin: 0.3}}
  - {name: porter, team: blue, at: [2, 0, 5], goal: [7, 0, 5], stopping_distance: 0.1}
  - {name: thrower, team: blue, at: [14, 0, 8]}
script:
  - {time: 4, actor: sleeper, damage: 12, by: thrower}
