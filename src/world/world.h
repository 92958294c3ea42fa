// The world, as the files of this folder see it. The parts below never do: they are handed what they read.
#pragma once

#include "actor/signals.h"
#include "base/jobs.h"
#include "crowd/decks.h"
#include "level/level.h"
#include "rebuild/navmesh.h"
#include "world/part.h"

#include <wits/sense.h>

struct wits_world {
    wt_env env;
    uint64_t seed, steps;
    float last_step; // s

    wits_level *level;
    wits_navmesh *meshes[WITS_MAX_AGENT_TYPES];
    uint32_t mesh_count;
    wt_decks decks;

    wt_actors actors;
    wt_events events; // with the clock
    wt_indices leaving;
    wt_jobs jobs;
    wt_bytes undo; // scratch: the world as it was before a restore

    // Each is null until it is first needed.
    struct wt_crowd *crowd;
    struct wt_senses *senses;
    struct wt_signals *signals; // game events and listeners
    struct wt_triggers *triggers;
    struct wt_characters *characters;
    struct wt_profiles *profiles;
    struct wt_origins *origins;
    struct wt_script *script;

    // The game's, and no part of the state: they outlast any rollback.
    wt_listener_bindings listener_bindings;
    wits_ray_caster *ray_caster;
    void *ray_caster_context;

    wits_world_stats stats; // each step zeroes the counters, and its phases add to them
};

// The phases of a step, in order. Each does what it can, and leaves its part sound whatever it returns. A
// callback may add actors, which moves every array that is indexed by slot: hold no pointer across one.

/// Takes up the platforms that the game has added, for whatever may put an actor or a goal on one before the
/// next step does. Until the world's first step it bakes them whole, and later only as much as a small one
/// takes.
wits_status wt_world_follow_platforms(wits_world *world, wits_error *error);
/// In the phase of changes, once the level has moved and the navmeshes have followed it.
wits_status wt_world_move_platforms(wits_world *world, float dt, wits_error *error);
/// Last in the phase of changes.
wits_status wt_world_build_landmarks(wits_world *world, wits_error *error);
/// `actors.grid` is fresh from here until the move.
wits_status wt_world_sense(wits_world *world, float dt, wits_error *error);
wits_status wt_world_decide(wits_world *world, float dt, wits_error *error);
wits_status wt_world_plan(wits_world *world, float dt, wits_error *error);
wits_status wt_world_move(wits_world *world, float dt, wits_error *error);

/// What public calls on an actor start with: it checks `world` too.
wits_status wt_world_slot(const wits_world *world, wits_actor actor, uint32_t *slot, wits_error *error);
/// The number of the agent type of that name, where "" is the first. Fails if there is none.
wits_status wt_world_agent_type(const wits_world *world, const char *name, uint32_t *type, wits_error *error);

/// Gives the actor a default agent unless it has one, and makes `world->crowd` if need be. Not from a
/// parallel loop.
wits_status wt_world_need_agent(wits_world *world, uint32_t slot, wits_error *error);

/// wits_world_reserve without the checks. False when memory ran out.
bool wt_world_reserve(wits_world *world, uint32_t capacity);
/// Adds a body with no settings. `def` has been checked.
wits_status wt_world_add(wits_world *world, const wits_actor_def *def, uint32_t *slot, wits_error *error);
/// It goes when the phase ends, or between steps when the outermost public call does.
void wt_world_remove(wits_world *world, uint32_t slot);
/// Removes those whose time has come, and says if there were any.
bool wt_world_let_leave(wits_world *world);
/// Each tells the parts.
wits_status wt_world_set_body(wits_world *world, uint32_t slot, const wits_actor_def *def, wits_error *error);
void wt_world_warp(wits_world *world, uint32_t slot, wits_vec3 to);

/// Each changes health, emits its events and tells the parts. `by` may be WT_NONE. Not from a parallel loop.
void wt_world_damage(wits_world *world, uint32_t slot, float amount, uint32_t by);
void wt_world_heal(wits_world *world, uint32_t slot, float amount, uint32_t by);
/// The parts hear of it through `changed`.
void wt_world_revive(wits_world *world, uint32_t slot);
