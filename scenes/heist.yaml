title: The heist
level: keep.obj
areas: {road: 0.5}
materials: {water: {walkable: false}, vault: {sound: 0}}
actors:
  - {name: thief, team: blue, at: [2, 0, 20], goal: [47, 4, 32.5]}
