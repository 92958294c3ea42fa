title: Items
seconds: 6
# A scout finds health from further off than ammunition, never sees the kit behind the wall, and always knows
# where the flag is.
objects:
  - {floor: [0, 0, 36, 24]}
  - {wall: [8, 17, 20, 17]}
items:
  - {name: kit, tag: health, at: [24, 0, 9]}
  - {name: hidden kit, tag: health, at: [14, 0, 20]}
  - {name: clip, tag: ammo, at: [13, 0, 10]}
  - {name: far clip, tag: ammo, at: [24, 0, 14]}
  - {name: flag, tag: flag, at: [33, 0, 22]}
actors:
  - name: scout
    at: [3, 0, 10]
    goal: [12.5, 0, 10]
    items:
      importance: 0
      tags: {health: {range: 14}, ammo: {range: 6, importance: 0.5}, flag: {always_known: true, range: 0}}
script:
  - {time: 4, actor: scout, collect: clip}
