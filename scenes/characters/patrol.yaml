title: Three patrols on one route
seconds: 40
objects:
  - {floor: [0, 0, 30, 20]}
  - {at: [15, 1.5, 10], size: [14, 3, 6]}
routes:
  yard: [[4, 0, 3], [26, 0, 3], [26, 0, 17], [4, 0, 17]]
actors:
  - {name: round, behavior: patrol, at: [4, 0, 3], route: yard}
  - {name: to_and_fro, behavior: patrol, at: [26, 0, 17], route: yard, route_order: ping_pong}
  - {name: anyhow, behavior: patrol, at: [26, 0, 3], route: yard, route_order: random, speed: 3}
script:
  - {time: 15, actor: round, patrol: pause}
  - {time: 20, actor: round, patrol: resume}
