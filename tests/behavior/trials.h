// Trials of the characters that the tests run small, and the benchmark at full size.
#pragma once

#include <wits/world.h>

#include <stdbool.h>

/// Three guards are told that a thief was just in a hall with four exits. It hides in one of the rooms
/// beyond. Returns in how many of the trials they see it within 15 s. With a `random_radius` they go to
/// random points that near to where it was, at the same speed and with the same look round; with 0 they
/// `search`.
uint32_t trial_search(uint32_t trials, float random_radius);

typedef struct soak_outcome {
    uint64_t changes, attacks, deaths;
    uint32_t states;    // how many different ones were entered
    uint32_t stuck;     // who got nowhere for a minute with somewhere to go, or never left a passing state
    uint32_t flickers;  // times that one went to and fro between two states twice in 2 s, over one target
    uint64_t memory[3]; // bytes after a third of the time, two thirds and all
    char culprit[200];  // the last who was stuck, or flickered
} soak_outcome;

/// Two teams of every ready character among boxes. The dead are revived at their posts twice a minute.
soak_outcome trial_soak(uint64_t seed, uint32_t characters, double seconds);
/// Its world. `services` may be null.
wits_world *soak_world(const wits_services *services, uint64_t seed, uint32_t characters);

/// Adds 1 to `wins[round]` for each round that the soldier of scenes/characters/learning.yaml wins.
void trial_learning(uint64_t seed, uint32_t rounds, uint32_t *wins);
