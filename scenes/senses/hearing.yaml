title: Hearing
seconds: 4
# The vault's wall lets nothing through, so the first shot is heard from the doorway. With the door shut the
# second is not heard inside, though it is heard, muffled, behind the plain wall.
materials:
  vault: {sound: 0}
objects:
  - {floor: [-16, -10, 10, 12]}
  - {wall: [0, -10, 0, 5], material: vault}
  - {wall: [0, 7, 0, 12], material: vault}
  - {wall: [-10, -10, -10, 10]}
obstacles:
  - {name: door, at: [0, 1, 6], size: [0.4, 2, 2], carve: true, material: vault, enabled: false}
actors:
  - {name: inside, team: red, at: [4, 0, -1], hearing: {range: 16}}
  - {name: next door, team: red, at: [-13, 0, -4], hearing: {range: 16}}
  - {name: thief, team: blue, at: [-4, 0, 0]}
script:
  - {time: 1, actor: thief, noise: gunshot}
  - {time: 2, obstacle: door, enabled: true}
  - {time: 3, actor: thief, noise: gunshot}
