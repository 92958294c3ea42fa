# Rounds of 20 s. The rival always stands and returns fire, harder than the soldier can, but only out to 12 m.
# The soldier does not know that. It picks a tactic for each round, and is told only whether it won.
title: A soldier learns to beat its rival
seconds: 1200
objects:
  - {floor: [8, 9, 44, 31]}
behaviors:
  pupil:
    settings: {speed: 5, acceleration: 12, sight: {range: 25, fov: 360}, aim: {error: 1.2}}
    machine:
      states:
        ready:
          transitions: [{if: sees_enemy and not dead, to: fight, why: a round begins}]
        fight:
          transitions: [{to: ready, why: the round is over}]
          do:
            reward: not dead and not has_target
            learn:
              rush: {do: {timeout: 18, do: {parallel: [{follow: target}, {use: fire}]}}}
              brawl: {do: {timeout: 18, do: {parallel: [{follow: target}, {use: club}]}}}
              circle: {do: {timeout: 18, do: {parallel: [{keep_distance: {min: 5, max: 10, strafe: 2.5}}, {use: fire}]}}}
              hold: {do: {timeout: 18, do: {use: fire}}}
              snipe: {do: {timeout: 18, do: {parallel: [{keep_distance: {min: 14, max: 18}}, {use: fire}]}}}
  fire: {shoot: {damage: 10, every: 1}}
  club: {repeat: forever, do: {strike: {damage: 15, every: 1}}}
  rival:
    settings: {sight: {range: 25, fov: 360}, aim: {error: 2.5}}
    shoot: {damage: 17, every: 1, range: 12}
actors:
  - {name: soldier, behavior: pupil, team: red, at: [22, 0, 20]}
  - {name: rival, behavior: rival, team: blue, at: [30, 0, 20]}
script:
  - {time: 20, every: 20, actor: soldier, warp: [22, 0, 20]}
  - {time: 20, every: 20, actor: soldier, revive: true}
  - {time: 20, every: 20, actor: rival, revive: true}
