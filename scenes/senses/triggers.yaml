title: Triggers and polling
seconds: 9
# The thief crosses a pressure plate, which sends an alarm that the captain remembers; passes the dog; and comes
# within the captain's polling range. The cat sets nothing off.
objects:
  - {floor: [0, 0, 36, 18]}
triggers:
  - {name: plate, at: [7, 0.1, 8], size: [3, 0.2, 5], tags: human, signal: alarm}
  - {name: scent, owner: dog, radius: 4, tags: human, stay: false}
listeners:
  - {owner: captain, signal: alarm, remember: true}
actors:
  - {name: captain, team: red, at: [30, 0, 10], poll: {range: 5}}
  - {name: dog, team: red, at: [17, 0, 11]}
  - {name: thief, team: blue, tags: human, at: [2, 0, 8], goal: [27, 0, 8]}
  - {name: cat, at: [2, 0, 6.5], radius: 0.3, height: 0.4, goal: [12, 0, 6.5]}
