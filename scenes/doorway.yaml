# Each side holds the door for a while, and the other waits its turn.
title: Two crowds swap through a door
seconds: 100
objects:
  - {floor: [-20, -12, 20, 12]}
  - {wall: [0, -12, 0, -1]}
  - {wall: [0, 1, 0, 12]}
actors:
  - {name: west, team: red, count: 50, at: [-11, 0, 0], go_by: [22, 0, 0]}
  - {name: east, team: blue, count: 50, at: [11, 0, 0], go_by: [-22, 0, 0]}
