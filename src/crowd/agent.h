// One agent's state, and what can be told from that alone.
//
// An agent is three small state machines: its mode (wt_agent_mode), what it needs of the planner
// (wt_path_need), and a claim on each kind of passage (wt_claim).
//
// Lengths that shape an agent's manners are given in sizes (see wt_agent_size), so that a rat and a giant
// behave alike.
#pragma once

#include "crowd/crowd.h"
#include "crowd/route_blocks.h"

#define WT_FAR 1e9f           // m: further than any path goes
#define WT_LONG_TIME 1e6f     // s: timers stop here
#define WT_YIELD_MEMORY 15.0f // s: after this, an agent forgets that it has given way
#define WT_AT_REST 0.1f       // m/s: a body that is slower counts as standing still
#define WT_LEAST_REJOINED 4   // corners: an agent that strays from a shorter path gets a whole new one
#define WT_MOST_EASE 100.0f   // m: an agent that is displaced further, again and again, jumps
#define WT_MOST_OVERLAP 0.05f // m: bodies that overlap by more part
#define WT_ON_POINT 0.01f     // m: an agent this near a point is on it
#define WT_SAME_GOAL 1.8f     // sizes: destinations this close together are one shared goal
#define WT_PATIENCE 1.0f      // s without progress before an agent tries something else

typedef enum wt_agent_order {
    WT_ORDER_NONE,
    WT_ORDER_GO,
    WT_ORDER_FOLLOW,
    WT_ORDER_ESCORT,
    WT_ORDER_STEER,
    WT_ORDER_DRIVE,
    WT_ORDERS,
} wt_agent_order;

/// What an agent is doing. Only wt_agent_set_mode changes it.
typedef enum wt_agent_mode {
    WT_MODE_NONE,      // the slot has no agent
    WT_MODE_STANDING,  // at `home`, where it makes room for others
    WT_MODE_PARKED,    // the same, but `home` is a passing place, and it has a wt_parking
    WT_MODE_STEERING,  // by its order, with no path
    WT_MODE_WALKING,   // by its order, on a path to `destination`
    WT_MODE_RETURNING, // on a path back to `home`, having been moved off it
    WT_MODE_LEAVING,   // on a path out of a corridor, to the passing place that is now its `home`
    WT_MODE_REPARKING, // on a path back to that passing place, having been moved off it
    WT_MODES,
} wt_agent_mode;

/// How an agent's last trip ended. It is WT_OUTCOME_NONE while the agent walks or steers.
typedef enum wt_trip_outcome {
    WT_OUTCOME_NONE,
    WT_OUTCOME_ARRIVED,
    WT_OUTCOME_UNREACHABLE,
    WT_OUTCOMES,
} wt_trip_outcome;

/// What an agent needs of the planner. It keeps to its old path, if it has one, until it is served.
typedef enum wt_path_need {
    WT_NEED_NOTHING,
    WT_NEED_REFRESH, // its destination has crept a little: it will ask for a path soon, but has not yet
    WT_NEED_REJOIN,  // it has asked for a way back onto the path that it has
    WT_NEED_PATH,    // it has asked for a whole new path
    WT_NEEDS,
} wt_path_need;

/// Whether a walker is backing out of a corridor, to let one who stood there come out.
typedef enum wt_backing {
    WT_BACKING_NO,
    WT_BACKING_TOLD, // it is to go at `backing_velocity` in its next turn
    WT_BACKING_DONE, // it did so in its last turn, and stops unless it is told again
    WT_BACKINGS,
} wt_backing;

/// The end of a vehicle that it means to bring round to its path.
typedef enum wt_lead {
    WT_LEAD_OPEN, // it has not had to choose
    WT_LEAD_NOSE,
    WT_LEAD_TAIL,
    WT_LEADS,
} wt_lead;

/// How far an agent has come on a leg that leads onto a platform or off it. See transit.c.
typedef enum wt_transit {
    WT_TRANSIT_NONE,
    WT_TRANSIT_UNDECIDED,   // its goal is in another frame, and it has yet to choose a door
    WT_TRANSIT_STRANDED,    // no door leads there
    WT_TRANSIT_WAITING,     // at its door, or on the way there
    WT_TRANSIT_APPROACHING, // a gangway
    WT_TRANSITS,
} wt_transit;

/// Why an agent has no polygon.
typedef enum wt_footing {
    WT_FOOTING_NEW,   // it was put where there is no ground
    WT_FOOTING_TAKEN, // its ground has gone, and it waits for a search for an exit
    WT_FOOTING_LOST,  // that found none, and it has said so
    WT_FOOTINGS,
} wt_footing;

// Right of way

/// Why an agent may expect others to give way, strongest first.
typedef enum wt_role {
    WT_ROLE_FIXED,       // it gives way to nobody
    WT_ROLE_ESCAPING,    // from a moving obstacle
    WT_ROLE_LEAVING,     // a corridor, for a passing place; or a vehicle that backs out of a jam
    WT_ROLE_BACKING,     // out of a corridor, ahead of those who leave it
    WT_ROLE_INSIDE,      // a chokepoint
    WT_ROLE_WRONG_WAY,   // in a chokepoint that the other side holds
    WT_ROLE_WALKING,     //
    WT_ROLE_ESCORTING,   // after walkers, so that it never hinders its leader
    WT_ROLE_APPROACHING, // a passage to which it is admitted
    WT_ROLE_WAITING,     // for a passage
    WT_ROLE_RETURNING,   // to its place
    WT_ROLE_STANDING,    //
    WT_ROLES,
} wt_role;

/// An agent's own right of way or, while it is being pushed, that of the body where the push began.
typedef struct wt_right_of_way {
    float precedence; // the lower goes first. It serves only to compare two: see wt_right_of_way_for
    float bulk;       // m: its size, where size counts, or else 0
    uint8_t role, priority;
    uint8_t relays; // how many have passed the push on
    uint8_t unused;
} wt_right_of_way;

/// Orders by priority, then by role, and then by `place`, from 0 to 1.
static inline wt_right_of_way wt_right_of_way_for(uint32_t priority, wt_role role, float place)
{
    // Where each role's band starts, and how wide it is. A relayed push drifts a little into the next.
    static const float bands[WT_ROLES][2] = {{-256, 0}, {-10, 4}, {-5, 2},  {-2, 0},   {0, 10},   {10, 10},
                                             {20, 50},  {72, 5},  {80, 19}, {100, 19}, {125, 15}, {140, 0}};
    float precedence = bands[role][0] + bands[role][1] * place + (float)(int32_t)(256 * priority);
    return (wt_right_of_way){precedence, 0, (uint8_t)role, (uint8_t)priority, 0, 0};
}

/// One body is larger than another if its bulk is over this many times the other's.
#define WT_LARGER 1.5f

static inline bool wt_outweighs(const wt_right_of_way *one, const wt_right_of_way *other)
{
    return (one->bulk > WT_LARGER * other->bulk) & (other->bulk > 0);
}

/// By how much one goes before another; negative if after. Size counts for more than a role, and less than
/// a priority.
static inline float wt_lead_over(const wt_right_of_way *one, const wt_right_of_way *other)
{
    float lead = other->precedence - one->precedence;
    if (wt_max(one->bulk, other->bulk) <= WT_LARGER * wt_min(one->bulk, other->bulk)) // as in most crowds
        return lead;
    return lead + 128 * (float)(wt_outweighs(one, other) - wt_outweighs(other, one));
}

// Passages: chokepoints and links, which agents take in turn. See passages.c.

typedef enum wt_passage_kind {
    WT_PASSAGE_CHOKEPOINT,
    WT_PASSAGE_LINK,
    WT_PASSAGE_KINDS,
} wt_passage_kind;

typedef enum wt_claim_state {
    WT_CLAIM_NONE,
    WT_CLAIM_ASKED,   // it has had no answer yet
    WT_CLAIM_WAITING, // it stands back
    WT_CLAIM_ADMITTED,
    WT_CLAIM_INSIDE,
    WT_CLAIM_STATES,
} wt_claim_state;

/// An agent's place in the queue for a passage.
typedef struct wt_claim {
    float waited;     // s in the queue
    uint32_t passage; // an index of `chokepoints`; or a number that tells links apart
    uint8_t state;
    uint8_t backward; // which way it goes through
    uint8_t knocked;  // it has told the game that it waits for a shut link
    uint8_t unused;
} wt_claim;

/// An agent's way across a link, to its `at`.
typedef struct wt_traversal {
    wits_vec3 takeoff;
    float duration;  // s
    float arc;       // m
    float time;      // s so far
    uint32_t motion; // a wits_link_motion
} wt_traversal;

// Agents

/// It has no padding, and its floats lie together, so that it is saved and checked in one piece. What a plain
/// walk reads comes last, from `at` on, so that it takes few lines of the cache.
typedef struct wt_agent {
    uint64_t path_version; // of the navmesh when the path was last known to be good
    wits_actor target;
    wits_link link; // the placed link that it is on, or 0
    wt_traversal crossing;

    // Settings: see wits_agent_def
    float own_speed, own_stopping_distance, base_offset, jump_height, jump_time;
    float pace, pace_stopping_distance; // from wt_agent_set_pace; negative for its own

    // Its order
    wt_vec2 order_velocity; // the target's velocity, the one to drive at, or the direction of wandering
    wt_vec2 escort_offset;  // m ahead of the leader or of its group's middle, and to its left
    wt_vec2 resting_facing; // the direction that it turns to once it has arrived, or zero
    float group_speed;      // m/s that its group allows it
    float following_gap;    // m: how near it comes to the one that it follows
    float steering_range;   // m
    float wander_rate;      // radians/s

    wits_vec3 home;               // where it belongs while it stands
    float home_range;             // m from there that are near enough
    wits_vec3 blockage;           // where it last stalled: see `detours`
    wits_vec3 chokepoint_ends[2]; // of the one ahead, as it measured them
    wt_vec2 backing_velocity;
    wt_vec2 parting_to; // its place, as its pile parts

    // A vehicle's
    float curvature;  // 1/m, at which the wheel is set
    float lead_from;  // what `remaining` was when it chose its `lead`
    float blocked;    // s for which it has been unable to go on
    float impatience; // s for which it will still steer round traffic
    float back_up; // m that it has yet to go in the other gear, to get round; negative, before it may do so
                   // again

    // Motion
    wits_vec3 at;         // on the ground; on a link, where it will land
    wt_vec2 velocity;     // its own, without `knockback`
    wt_vec2 desired;      // what it would do with nobody in the way
    wt_vec2 wanted;       // the same after giving way, which is what others give way to
    wt_vec2 dodge;        // the change of velocity by which it avoids others and gives way, at its last look
    wt_vec2 rough_swerve; // the same, smoothed once
    wt_vec2 swerve;       // and twice
    wt_vec2 chosen;       // what it accelerates towards
    wt_vec2 knockback;
    wits_vec3 ease;       // from `at` to its feet, while it is eased off ground that was taken
    wt_vec2 face;         // the direction that it has been told to hold, or zero
    wt_vec2 carry;        // m: what rounding `at` to floats has left out of its moves
    float neighbor_range; // m: how far it looks for collisions; it shrinks in a throng
    float tiebreak;       // from 0 to 1: its place among walkers of one priority
    float turn_credit;    // up to 1, at which it may turn back; negative while it turns right. See facing.c
    float ground_share;   // of its speed along the ground, that shows from above
    float parting_time;   // s left of its pile's parting

    // Progress
    wits_vec3 destination;
    wits_vec3 planned;                   // the destination that the path was made for
    float next_check;                    // s until it next looks over its path
    float best_remaining;                // the least that `remaining` has been
    float stalled;                       // s since then
    float hindered;                      // s for which it has gone slower than it would
    float since_yield;                   // s since it last gave way
    float path_age;                      // s
    float since_look;                    // s for which it has moved without looking round
    float chokepoint_in, chokepoint_out; // what `remaining` is at each of its ends; equal if there is none
    float remaining;                     // m along the path

    // The settings in force
    float speed, acceleration, stopping_distance, angular_speed, turn_radius, wall_distance;

    wt_right_of_way right_of_way;
    wt_claim claims[WT_PASSAGE_KINDS];
    uint32_t poly;          // WT_NONE while it has no ground
    uint32_t corner_count;  // still ahead
    uint32_t filter, flock; // ids in the crowd's pools
    uint32_t group;         // an index of `groups` plus one, or 0
    uint16_t exits_tried;   // by its search for a way out of ground that was taken
    uint8_t mode, outcome, need, backing, footing, order, steering;
    uint8_t stopped; // by wt_agent_pause
    uint8_t stuck;
    uint8_t partial;       // its path ends short of the destination, and it has said so
    uint8_t detours;       // it plans round the bodies and obstacles that stand near `blockage`
    uint8_t returns;       // how often it has set out for `home` since it had peace, or a walker moved it
    uint8_t setbacks;      // how often it has had to back out of a corridor on this trip
    uint8_t in_the_open;   // checks to go before it looks for a chokepoint again, having found none
    uint8_t lent_priority; // of the walker for whom it leaves a corridor
    uint8_t type, avoidance, priority, locomotion;
    uint8_t transit, lead;
    uint8_t names_type; // or else its type is the one that best fits its body
    uint8_t auto_braking, step_aside, auto_repath, auto_cross, update_position, update_facing;
    uint8_t end_of_saved;

    wt_route_corner *next_corner; // in its slot's block; not saved
} wt_agent;

/// The length by which an agent's manners are measured: its radius, unless that is tiny.
static inline float wt_agent_size(float radius)
{
    return wt_max(radius, 0.05f);
}

static inline bool wt_slower_than(wt_vec2 velocity, float speed)
{
    return wt_dot2(velocity, velocity) < speed * speed;
}

/// One test of the bits, with the signs left out, in place of two of floats and their four branches.
static inline bool wt_is_zero2(wt_vec2 v)
{
    uint64_t bits;
    memcpy(&bits, &v, sizeof bits);
    return !(bits & 0x7fffffff7fffffffu);
}

static inline void wt_run_timer(float *timer, float dt)
{
    *timer = wt_min(*timer + dt, WT_LONG_TIME);
}

static inline wt_place wt_agent_place(const wt_agent *agent)
{
    return (wt_place){agent->at, agent->poly};
}

static inline bool wt_agent_eased(const wt_agent *agent)
{
    return (agent->ease.x != 0) | (agent->ease.y != 0) | (agent->ease.z != 0);
}

/// Where its body is, when it is on no link.
static inline wits_vec3 wt_agent_feet(const wt_agent *agent)
{
    return wt_add3(agent->at, agent->ease);
}

static inline void wt_agent_pass_corners(wt_agent *agent, uint32_t count)
{
    WT_ASSERT(count < agent->corner_count);
    agent->next_corner += count;
    agent->corner_count -= count;
}

/// Whether it is on its way along a path, or is waiting for one.
static inline bool wt_agent_travels(const wt_agent *agent)
{
    return agent->mode >= WT_MODE_WALKING;
}

/// Whether it travels to `home`, and not by an order.
static inline bool wt_agent_goes_home(const wt_agent *agent)
{
    return agent->mode >= WT_MODE_RETURNING;
}

/// Whether it walks or steers by an order.
static inline bool wt_agent_busy(const wt_agent *agent)
{
    return agent->mode == WT_MODE_WALKING || agent->mode == WT_MODE_STEERING;
}

/// Whether its `home` is a passing place.
static inline bool wt_agent_parks(const wt_agent *agent)
{
    return agent->mode == WT_MODE_PARKED || agent->mode >= WT_MODE_LEAVING;
}

/// An agent that has been told which way to face, or that wits does not turn, moves freely.
static inline bool wt_agent_walks_forward(const wt_agent *agent)
{
    return agent->locomotion == WITS_LOCOMOTION_FORWARD && wt_is_zero2(agent->face) && agent->update_facing &&
           agent->angular_speed > 0;
}

/// A vehicle is one only while wits turns it.
static inline bool wt_agent_drives(const wt_agent *agent)
{
    return agent->locomotion == WITS_LOCOMOTION_VEHICLE && agent->update_facing && agent->angular_speed > 0;
}

static inline bool wt_agent_awaits_path(const wt_agent *agent)
{
    return agent->need >= WT_NEED_REJOIN;
}

static inline bool wt_agent_on_link(const wt_agent *agent)
{
    return agent->claims[WT_PASSAGE_LINK].state == WT_CLAIM_INSIDE;
}

/// Whether it is held up on purpose: for its turn at a passage, or to let another out of a corridor.
static inline bool wt_agent_waits(const wt_agent *agent)
{
    return ((agent->claims[WT_PASSAGE_CHOKEPOINT].state == WT_CLAIM_WAITING) |
            (agent->claims[WT_PASSAGE_LINK].state == WT_CLAIM_WAITING) | (agent->backing != WT_BACKING_NO)) &&
           !agent->stopped;
}

/// Where it travels to.
static inline wits_vec3 wt_agent_goal(const wt_agent *agent)
{
    return wt_agent_goes_home(agent) ? agent->home : agent->destination;
}

/// How near that it means to get, in metres.
static inline float wt_stopping_gap(const wt_agent *agent, float size)
{
    const float escort_gap = 0.2f; // sizes
    if (wt_agent_goes_home(agent))
        return agent->home_range;
    if (agent->order == WT_ORDER_ESCORT || agent->transit)
        return escort_gap * size;
    if (agent->partial)
        return wt_min(agent->stopping_distance, size);
    return agent->order == WT_ORDER_FOLLOW ? agent->following_gap : agent->stopping_distance;
}
