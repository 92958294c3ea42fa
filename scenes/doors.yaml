# A door is an obstacle that carves, with a link through it for those who have the keys.
title: Doors
seconds: 20
areas: {keys: 1}
objects:
  - {floor: [0, 0, 30, 18]}
  - {wall: [15, 0, 15, 3]}
  - {wall: [15, 5.5, 15, 12.5]}
  - {wall: [15, 15, 15, 18]}
obstacles:
  - {name: locked door, at: [15, 1.5, 4.25], size: [0.3, 3, 2.5], carve: true}
  - {name: gate, at: [15, 1.5, 13.75], size: [0.3, 3, 2.5], carve: true}
links:
  - {name: keyhole, area: keys, from: [13.8, 0, 4.25], to: [16.2, 0, 4.25]}
actors:
  - {name: warden, at: [3, 0, 3], goal: [27, 0, 3]}
  - {name: visitor, at: [3, 0, 8], avoid_areas: [keys], goal: [27, 0, 8]}
script:
  - {time: 7, obstacle: gate, enabled: false}
  - {time: 7.5, actor: visitor, go: [27, 0, 8]}
