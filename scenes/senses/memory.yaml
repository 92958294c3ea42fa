title: Memory and sharing
seconds: 12
# One lookout sees the thief, and its team passes the news to those within range. When the thief has gone round
# the wall, they all remember where it was last seen, and not where it is.
objects:
  - {floor: [0, 0, 44, 26]}
  - {wall: [18, 14, 18, 26]}
teams:
  red: {share: true, range: 16, delay: 1}
profiles:
  lookout: {team: red, sight: {range: 18, peripheral: 1}}
actors:
  - {name: lookout, profile: lookout, at: [10, 0, 12], facing: [1, 0, 0]}
  - {name: near, profile: lookout, at: [8, 0, 22], facing: [-1, 0, 0], sight: {range: 5}}
  - {name: far, profile: lookout, at: [40, 0, 3], facing: [0, 0, -1], sight: {range: 3}}
  - {name: thief, team: blue, at: [24, 0, 3], speed: 2.5, goal: [24, 0, 24]}
