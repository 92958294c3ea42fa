// One agent's turn in the parallel part of a step. It writes its own agent and its own actor, and knows of
// others only through the survey.
#pragma once

#include "crowd/state.h"

/// The most bodies that an agent keeps apart from: the nearest.
#define WT_MAX_NEIGHBORS 24
/// An agent plans its braking at this share of its acceleration, and keeps the rest for steering.
#define WT_BRAKING_SHARE 0.85f
/// Two that each stand in the way of the other's place would push for ever. They stop after this many tries.
#define WT_MAX_RETURNS 2
/// An agent that overlaps this many others is in a pile.
#define WT_PILE_DEPTH 3

typedef struct wt_neighbor {
    wt_vec2 toward; // of unit length
    float gap;      // m between the bodies; negative where they overlap
    uint32_t slot;
} wt_neighbor;

typedef struct wt_walker {
    wt_crowd *crowd;
    wt_agent *agent;
    const wits_navmesh *mesh;
    uint32_t slot, worker;
    uint32_t place; // in the grid
    uint32_t areas, tier;
    uint64_t enemies; // a bit for each team
    float dt;         // s for which it moves
    float elapsed;    // s since it last looked round, to the end of this move
    float radius, height;
    float size;         // see wt_agent_size
    float top_speed;    // on the area where it stands
    float stride_speed; // the most that it will reach in this turn: see wt_walker_stride_speed
    bool looks;         // in this turn it looks round: see turns.c
    bool checks;        // in this turn it does what is done only now and then

    wt_vec2 wanted;
    wt_vec2 unhindered; // `wanted`, before it gave way to other bodies
    wt_right_of_way right_of_way;
    bool yielding;
    bool piled;
    bool turning;    // it is slow because it must turn first
    bool walled;     // a wall lies ahead, for which it may soon have to brake
    bool obstructed; // by something that will not make room

    float stop_distance;   // m that it will still go before it is at rest, or WT_FAR if there is no telling
    uint32_t goal_blocker; // the slot of a body that stands on its goal and will not make room, or WT_NONE
    float most_speed;      // from which it can stop short of that body

    wt_vec2 repulsion; // from the collisions that are due: see neighbors.inl
    bool near_sleeper; // false saves looking through the neighbours for one
    uint32_t neighbor_count;
    wt_neighbor neighbors[WT_MAX_NEIGHBORS]; // nearest first
} wt_walker;

/// A velocity v keeps to it if `normal . v <= most`.
typedef struct wt_speed_limit {
    wt_vec2 normal;
    float most;
} wt_speed_limit;

/// The speed from which an agent can slow to `final` within `distance`.
static inline float wt_braking_speed(const wt_agent *agent, float distance, float final)
{
    return sqrtf(final * final + 2 * WT_BRAKING_SHARE * agent->acceleration * wt_max(distance, 0));
}

/// Whether a neighbour will not make room for this agent.
static inline bool wt_stands_firm(const wt_agent *agent, const wt_body_view *other)
{
    return (other->mobility == WT_BODY_FIXED) |
           ((other->mobility == WT_BODY_STANDS) &
            ((other->priority < agent->priority) |
             ((other->priority == agent->priority) &
              wt_outweighs(&other->right_of_way, &agent->right_of_way))));
}

static inline const wt_body_view *wt_view_of(const wt_walker *walker, const wt_neighbor *neighbor)
{
    return &walker->crowd->views[neighbor->slot];
}

/// Whether a walker must go round a neighbour: one that stays where it is and will not make room. No enemy
/// can be counted on to, but the one that the walker faces or makes for is not in its way.
static inline bool wt_walker_must_go_round(const wt_walker *walker, const wt_neighbor *neighbor,
                                           const wt_body_view *other)
{
    const wt_agent *agent = walker->agent;
    if (walker->enemies >> other->team & 1 && agent->mode == WT_MODE_WALKING && wt_is_zero2(agent->face) &&
        (other->arriving || other->mobility != WT_BODY_WALKS) &&
        wt_flat_distance(agent->destination, walker->crowd->spots[neighbor->slot]) >
            2 * (walker->radius + other->radius) + agent->stopping_distance)
        return true;
    return other->mobility != WT_BODY_WALKS && wt_stands_firm(agent, other) &&
           wt_slower_than(other->wanted, WT_AT_REST);
}

static inline void wt_walker_take_role(wt_walker *walker, wt_role role, float place)
{
    walker->right_of_way = wt_right_of_way_for(walker->agent->priority, role, place);
}

/// Whether it moves for its own trip, or for a walker or a higher priority. If not, it is only being jostled
/// by others who stand or go back to their places.
static inline bool wt_walker_has_cause(const wt_walker *walker)
{
    return walker->right_of_way.role < WT_ROLE_RETURNING ||
           walker->right_of_way.priority < walker->agent->priority;
}

static inline void wt_walker_emit(const wt_walker *walker, wits_event_type type, wits_word why)
{
    wits_event event = {.type = type, .at = walker->agent->at, .why = why};
    wt_emit_from(walker->crowd->events, walker->worker, walker->slot, event);
}

/// Most short walks end in the walker's own polygon, and this is far quicker than walking.
static inline bool wt_within_own_poly(const wt_walker *walker, wt_vec2 point)
{
    const wits_navmesh *mesh = walker->mesh;
    return wt_poly_holds(mesh, walker->agent->poly, point.x * mesh->per_metre, point.z * mesh->per_metre);
}

/// Whether a wall stops a straight walk to `to`. If so, `move` tells of it.
static inline bool wt_walker_meets_wall(const wt_walker *walker, wt_vec2 to, wt_nav_move *move)
{
    return !wt_within_own_poly(walker, to) &&
           !wt_nav_walk_flat(walker->mesh, wt_agent_place(walker->agent), to, walker->areas, move) &&
           move->wall != WT_NONE;
}

/// The share of a step to `end` that shows from above. A step too short to tell, or up the face of a kerb,
/// leaves it as it was.
static inline float wt_ground_share(const wt_agent *agent, wits_vec3 end)
{
    const float shortest = 1e-3f, steepest = 2; // m; rise over run
    wits_vec3 step = wt_sub3(end, agent->at);
    float run = step.x * step.x + step.z * step.z, rise = step.y * step.y;
    return run < shortest * shortest || rise > steepest * steepest * run ? agent->ground_share
                                                                         : sqrtf(run / (run + rise));
}

// neighbors.c

/// Finds `neighbors` and `repulsion`, and how its trip will end; or else that it is `piled`.
void wt_walker_find_neighbors(wt_walker *walker);
/// Finds only the `neighbors` that may limit its move; or else that it is `piled`.
void wt_walker_find_contacts(wt_walker *walker);

// follow.c, steering.c and flock.c: what it wants

/// Each sets `wanted` and `right_of_way`: along its path or back to its place, and by plain steering.
void wt_walker_follow(wt_walker *walker);
void wt_walker_steer(wt_walker *walker);
/// Bends `wanted` towards its flock.
void wt_walker_flock(wt_walker *walker);
/// Moves along the path through corners, for one so nimble that it reaches its speed within a step. False if
/// it passes no corner, or something may be in its way.
bool wt_walker_dash(wt_walker *walker);

// facing.c

/// The cosine and sine of an angle of up to a half turn, to a part in a million, and far cheaper than
/// wt_heading2.
wt_vec2 wt_small_turn(float angle);
/// Whether the agent may turn to mend an error, which is a cosine and a sine. Ask once in a turn.
bool wt_agent_may_turn(wt_agent *agent, wt_vec2 error, float dt);
/// The direction that a walker on the ground turns to, or zero if it keeps its facing.
wt_vec2 wt_walker_heading(const wt_walker *walker);
/// Turns it towards the facing that it has been told to hold, or else `direction`. False once it is there.
bool wt_walker_turn(const wt_walker *walker, wt_vec2 direction);
/// Holds `wanted` back, and near its facing, until it has turned.
void wt_walker_keep_forward(wt_walker *walker);

// piles.c and turns.c

/// Sets `wanted` for a member of a pile that is parting.
void wt_walker_part(wt_walker *walker);
/// Lets it sleep if it can, and has the sleepers in its way woken. `stirred` tells of a turn or a move
/// that its velocity does not show.
void wt_walker_end_turn(const wt_walker *walker, bool stirred);
/// A walker must mind every body within two strides. So in a long turn, one who is held up among many gathers
/// speed only by degrees.
float wt_walker_stride_speed(const wt_walker *walker);
/// Needs `elapsed`.
bool wt_walker_must_look(const wt_walker *walker);

// clearance.c

/// The direction in which to make for a corner, which may be null, that is `offset` away.
wt_vec2 wt_walker_aim(const wt_walker *walker, const wt_route_corner *corner, wt_vec2 offset);
/// Bends a direction to keep its `wall_distance`. `to_end` is the distance to its goal or the next link.
wt_vec2 wt_walker_clear_walls(const wt_walker *walker, wt_vec2 direction, float to_end);

// vehicle.c

/// Does what a vehicle can towards the velocity `chosen`, within the limits. It also turns it.
void wt_walker_drive(wt_walker *walker, wt_vec2 chosen, const wt_speed_limit *limits, uint32_t count);

// progress.c

/// The nearest neighbour whose trip has ended at this walker's destination, or null.
const wt_neighbor *wt_walker_fellow_at_goal(const wt_walker *walker);
/// After the move: passes corners, arrives, or finds that it is stuck.
void wt_walker_progress(wt_walker *walker);

// passages.c, chokepoints.c and links.c

/// Takes the role that its claim gives it, `ahead` metres from the entrance, and returns the speed at which
/// it may go on. One that waits keeps `stand_back` sizes away, so that the speed may be negative.
float wt_walker_approach(wt_walker *walker, const wt_claim *claim, float ahead, float stand_back);
/// Each returns the speed at which it may go on, likewise.
float wt_walker_approach_chokepoint(wt_walker *walker);
float wt_walker_approach_link(wt_walker *walker);
/// Whether a body at `at` would be clear of others, by `margin` times its radius. One that `shoves` minds
/// only those who cannot make room.
bool wt_has_room_at(const wt_crowd *crowd, uint32_t slot, wits_vec3 at, float margin, bool shoves);
/// Looks for a chokepoint on the path ahead.
void wt_walker_find_chokepoint(wt_walker *walker);
/// For one that stands and is pushed: asks for a passing place if there is no room to step aside.
void wt_walker_check_corridor(const wt_walker *walker);
void wt_walker_cross(wt_walker *walker);

// obstacles.c

/// Whether a point lies on the rim of a hole that is on the move near the walker.
bool wt_walker_on_moving_hole(const wt_walker *walker, wits_vec3 point);
/// They bend `wanted` round dynamic obstacles, and round a body that will not make room.
void wt_walker_avoid_obstacles(wt_walker *walker);
void wt_walker_avoid_firm_body(wt_walker *walker);
/// Adds a limit for each obstacle within a step's reach, and has those that run into it push `velocity`.
/// Returns how many it added.
uint32_t wt_walker_touch_obstacles(const wt_walker *walker, wt_vec2 *velocity, wt_speed_limit *limits,
                                   uint32_t capacity);

// yield.c and advance.c

/// Bends `wanted` to give way to those with a better right of way.
void wt_walker_yield(wt_walker *walker);
/// Accelerates towards `wanted`, and moves as far as bodies and walls allow.
void wt_walker_advance(wt_walker *walker);
