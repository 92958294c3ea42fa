title: A healer goes to whoever needs it most
seconds: 25
objects:
  - {floor: [0, 0, 36, 20]}
  - {wall: [18, 0, 18, 12]}
actors:
  - {name: healer, behavior: healer, team: red, at: [12, 0, 16]}
  - {name: scout, team: red, at: [5, 0, 5]}
  - {name: captain, team: red, at: [28, 0, 5]}
script:
  - {time: 1, actor: scout, damage: 30}
  - {time: 8, actor: captain, damage: 70}
