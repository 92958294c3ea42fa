// One agent's turn in the parallel part of a step. It writes its own agent and its own actor, and knows of
// others only through the survey.
#pragma once

#include "crowd/state.h"

/// The most bodies within touch that an agent minds: the nearest.
#define WT_MAX_NEIGHBORS 24

typedef struct wt_neighbor {
    wt_vec2 toward; // of unit length
    float gap;      // between the bodies; negative where they overlap
    uint32_t slot;
} wt_neighbor;

typedef struct wt_walker {
    wt_crowd *crowd;
    wt_agent *agent;
    const wits_navmesh *mesh;
    uint32_t slot, worker;
    uint32_t place; // in the grid
    uint32_t areas;
    uint64_t enemies; // a bit for each team
    float dt;
    float radius, height;
    float size;  // see wt_agent_size
    bool checks; // in this step it does what is done only now and then

    wt_vec2 wanted;
    float rank;
    bool yielding;
    bool obstructed; // by something that will not make room

    float leeway;     // how far it will still go before it is at rest, or WT_FAR if there is no telling
    uint32_t holder;  // the slot of a body that stands on its goal and will not make room, or WT_NONE
    float most_speed; // from which it can stop short of that body

    wt_vec2 alarm; // the acceleration by which to avoid the collisions that are due
    uint32_t neighbor_count;
    wt_neighbor neighbors[WT_MAX_NEIGHBORS]; // nearest first
} wt_walker;

/// A velocity v keeps to it if `normal . v <= most`.
typedef struct wt_speed_limit {
    wt_vec2 normal;
    float most;
} wt_speed_limit;

/// The speed from which it can slow to `final` within `distance`, with something to spare for steering.
static inline float wt_braking_speed(const wt_agent *agent, float distance, float final)
{
    return sqrtf(final * final + 1.7f * agent->acceleration * wt_max(distance, 0));
}

/// Whether a neighbour will not make room for this walker.
static inline bool wt_stands_firm(const wt_agent *agent, const wt_presence *other)
{
    return (other->bearing == WT_BEARING_FIXED) |
           ((other->bearing == WT_BEARING_STANDS) & (other->priority < agent->priority));
}

/// Finds `neighbors` and `alarm`, and how its trip will end.
void wt_walker_look(wt_walker *walker);
/// How many bodies within `range` of its destination have arrived there, each weighted by its area.
float wt_walker_count_arrived(const wt_walker *walker, float range);

/// Each sets `wanted` and `rank`: along its path or back to its place, and by plain steering.
void wt_walker_follow(wt_walker *walker);
void wt_walker_steer(wt_walker *walker);
/// Bends `wanted` towards its flock.
void wt_walker_flock(wt_walker *walker);
/// Moves along the path through corners, for one so fast and nimble that it passes them within a step. False
/// if it is not such a one.
bool wt_walker_dash(wt_walker *walker);
/// After the move: passes corners, arrives, or finds that it is stuck.
void wt_walker_progress(wt_walker *walker);

/// Looks for a narrow place on the path ahead.
void wt_walker_find_gate(wt_walker *walker);
/// For one that stands and is pushed: asks for a refuge if there is no room to step aside.
void wt_walker_mind_lane(const wt_walker *walker);
/// Each sets `rank`, and returns the speed at which it may go on; backwards if that is negative.
float wt_walker_mind_gate(wt_walker *walker);
float wt_walker_mind_link(wt_walker *walker);
void wt_walker_cross(wt_walker *walker);

/// They bend `wanted` round obstacles, and round a body that will not make room.
void wt_walker_skirt_hazards(wt_walker *walker);
void wt_walker_skirt_body(wt_walker *walker);
/// Adds a limit for each obstacle within a step's reach, and has those that run into it push `velocity`.
/// Returns how many it added.
uint32_t wt_walker_touch_hazards(const wt_walker *walker, wt_vec2 *velocity, wt_speed_limit *limits,
                                 uint32_t capacity);

/// Bends `wanted` to give way to better ranks.
void wt_walker_yield(wt_walker *walker);
/// Accelerates towards `wanted`, and moves as far as bodies and walls allow.
void wt_walker_advance(wt_walker *walker);

static inline void wt_walker_emit(const wt_walker *walker, wits_event_type type, wits_word why)
{
    wits_event event = {.type = type, .at = walker->agent->at, .why = why};
    wt_emit_from(walker->crowd->events, walker->worker, walker->slot, event);
}
