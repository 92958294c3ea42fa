title: A soldier hears a shot, fights, takes cover and finds a health pack
seconds: 60
objects:
  - {floor: [0, 0, 50, 40]}
  - {wall: [30, 12, 30, 28]}
  - {at: [16, 1.5, 10], size: [4, 3, 3]}
  - {at: [38, 1.5, 34], size: [5, 3, 2]}
  - {at: [22, 1.5, 32], size: [3, 3, 4]}
items:
  - {name: kit, tag: health, at: [10, 0, 30]}
actors:
  - {name: soldier, behavior: soldier, team: red, at: [14, 0, 20], facing: [0, 0, 1], items: {range: 6}}
  - {name: rebel, team: blue, at: [33, 0, 22], health: 200}
script:
  - {time: 1, actor: rebel, noise: gunshot, loudness: 2}
  - {time: 12, actor: soldier, damage: 75, by: rebel}
  - {time: 17, actor: rebel, warp: [48, 0, 2]}
