title: An archer keeps its distance
seconds: 25
objects:
  - {floor: [0, 0, 50, 36]}
actors:
  - {name: archer, behavior: archer, team: red, at: [22, 0, 18], facing: [1, 0, 0]}
  - {name: brute, team: blue, at: [41, 0, 18], speed: 2.5, health: 100}
script:
  - {time: 4, actor: brute, follow: archer}
