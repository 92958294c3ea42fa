// The crowd's state, as the files of this folder see it.
#pragma once

#include "base/intern.h"
#include "base/sort.h"
#include "crowd/agent.h"
#include "crowd/decks.h"
#include "crowd/groups.h"
#include "crowd/planner.h"

/// What an agent asks of the serial parts of a step. These bits are kept apart from the agents, to be
/// quick to scan. One that no longer applies does no harm.
enum {
    WT_REQUEST_PLAN = 1,
    WT_REQUEST_TRACK = 2,          // its order names an actor
    WT_REQUEST_CHOKEPOINT = 4,     // it has a claim on one
    WT_REQUEST_LINK = 8,           // likewise
    WT_REQUEST_MEASURED = 16,      // it has just measured a chokepoint
    WT_REQUEST_PASSING_PLACE = 32, // it stands in a corridor, and is being pushed
    WT_REQUEST_EXIT = 64,          // it has no ground close by, and wants a longer search
    WT_REQUEST_ROUSE = 128,        // there may be sleepers in its way
    WT_REQUEST_PARTING = 256,      // it is in a pile
    WT_REQUEST_PILE_SEARCH = 512,  // and nobody has searched round it for the pile's other members
    WT_REQUEST_GROUP = 1024,       // it is a member of one
    WT_REQUEST_TRANSIT = 0x8000,   // it is getting on or off a platform
};

/// Bits of `rest`, which tell what a step may skip of a body.
enum {
    WT_REST_ASLEEP = 1,  // it takes no turn
    WT_REST_VIEWED = 2,  // its view is up to date. Not saved
    WT_REST_MOVING = 4,  // in its last turn
    WT_REST_VACANT = 8,  // the slot had no actor when it fell asleep
    WT_REST_BLIND = 16,  // it need not look round in every turn: see turns.c
    WT_REST_JAMMED = 32, // it has been held up for some time
};

/// Who may enter a passage in this step.
typedef struct wt_passage_rule {
    bool open[2];      // to those who go forward, and backward
    bool in_order;     // nobody passes one who has to wait
    uint32_t capacity; // 0 for no limit
} wt_passage_rule;

/// A place too narrow for two to pass, such as a door, which one direction holds at a time.
typedef struct wt_chokepoint {
    wits_vec3 ends[2]; // forward is from the first to the second
    float size;        // of the agent that found it; 0 if this record is not in use
    float held;        // s for which the other side has waited
    float draining;    // s for which the holders have waited for the last of the others to leave
    float unneeded;    // s since both sides last wanted it
    uint32_t backward; // who holds it

    uint32_t inside[2], claims[2]; // by direction; counted anew in each step
} wt_chokepoint;

/// An agent that has left its post in a corridor for a passing place, to let a walker by.
typedef struct wt_parking {
    wits_vec3 post; // its `home` and `home_range` before
    float post_range;
    wits_vec3 mouth; // in the corridor, beside the passing place: it waits while others are bound through
    float depth;     // m from there to the post
    wits_vec3 stand; // where the walker waits, if it has to back out
    uint32_t slot;
    uint32_t backer; // that walker's slot plus one, or 0
} wt_parking;

// What is made anew in each step

/// How a body answers others who come near.
typedef enum wt_mobility {
    WT_BODY_ABSENT,
    WT_BODY_WALKS,
    WT_BODY_STANDS, // and may make room
    WT_BODY_FIXED,  // it gives way to nobody: the player, or an agent that will not move
} wt_mobility;

/// A body as others see it during a move: all from the step before.
typedef struct wt_body_view {
    wt_vec2 velocity, wanted, desired;
    float radius, height;
    wt_right_of_way right_of_way;
    wt_vec2 goal; // of one whose trip has ended; otherwise far away
    uint32_t flock;
    uint32_t followed; // the slot that it follows, or WT_NONE
    uint8_t mobility, priority, team;
    bool arriving; // it is within a few steps of its destination
    bool drives;
    bool asleep;
} wt_body_view;

/// What the searches for neighbours read of each body, besides the grid's own coordinates, in the grid's
/// order.
typedef struct wt_body_lanes {
    float *velocity_x, *velocity_z, *radii, *tops, *priorities;
    uint8_t *asleep; // so that a search for sleepers skips a throng at once
} wt_body_lanes;

/// Where a body was sorted into the grid.
typedef struct wt_body_cell {
    wt_vec2 sorted_at;
    uint32_t place;
} wt_body_cell;

/// An obstacle that cuts no hole, a jump under way, or a body that will not move, from above.
typedef struct wt_dynamic_obstacle {
    wt_vec2 outline[8];
    uint32_t count;
    float radius; // m round the outline
    wt_vec2 velocity;
    bool carves; // as it moves
} wt_dynamic_obstacle;

/// An entry in an agent's list of the dynamic obstacles near it.
typedef struct wt_obstacle_note {
    uint32_t obstacle;
    uint32_t next; // the agent's next note plus one, or 0
} wt_obstacle_note;

/// How often the agents of one tier take a turn, and look round in one.
typedef struct wt_pace {
    uint32_t turn_moves, look_moves;
    float longest_turn, longest_blind; // s, which hold however the length of the moves varies
} wt_pace;

typedef struct wt_crowd_worker {
    wt_nav_scratch scratch;
    uint32_t moving;
    char apart[64]; // keeps workers off each other's cache lines
} wt_crowd_worker;

/// The `why` of an event.
typedef enum wt_crowd_word {
    WT_WORD_GOAL_OFF_MESH,
    WT_WORD_START_OFF_MESH,
    WT_WORD_CUT_OFF,
    WT_WORD_MASKED_AREA,
    WT_WORD_PATH_BROKEN,
    WT_WORD_GROUND_TAKEN,
    WT_WORD_NO_GROUND,
    WT_CROWD_WORDS,
} wt_crowd_word;

struct wt_crowd {
    wt_env *env;
    wt_actors *actors;
    wt_events *events;
    wits_level *const *level;
    wits_navmesh *const *meshes;
    wt_decks *decks;
    wt_jobs *jobs;

    wits_crowd_def def;
    wits_word words[WT_CROWD_WORDS];
    uint32_t capacity; // of the arrays by slot
    wt_agent *agents;
    uint16_t *requests;
    uint8_t *rest;
    float *owed;                             // s that an agent in a far tier has yet to move for
    uint32_t beat;                           // counts moves, for the turns of the far tiers
    uint64_t versions[WITS_MAX_AGENT_TYPES]; // of each navmesh, when all agents last stood on it

    float area_speeds[WITS_MAX_AREAS]; // shares of an agent's own
    uint64_t types_stamp;              // of the sizes of the navmeshes, when agents last chose among them

    wits_filter plain_filter;
    wt_intern_pool filters, flocks; // of wits_filter and wits_flock_def
    WT_ARRAY(wt_chokepoint) chokepoints;
    WT_ARRAY(wt_parking) parkings;
    WT_ARRAY(wt_agent_group) groups;

    wt_route_block *routes; // by slot
    wt_route_blocks route_blocks;
    wt_planner planner;

    // Not saved.
    wt_crowd_worker *workers;
    wt_keys requesters; // see wt_crowd_list_requests
    wt_match_points match_points;
    wits_vec3 *spots; // where each body stands. By slot, as are the next four
    wt_body_view *views;
    uint32_t *first_notes; // plus one
    uint8_t *near_chokepoint;
    wt_body_cell *cells;
    wt_indices bodies; // a list of slots or of places in the grid, for whoever needs one
    uint64_t *due;     // a bit for each place in the grid
    uint32_t sleepers;
    wt_pace paces[WT_TIERS][2]; // and by whether they are jammed
    uint64_t created;           // of the actors, when vacant slots were last looked over
    wt_grid grid;
    float drift; // m by which a body may lie outside its cell; WT_FAR if the grid must be rebuilt
    wt_body_lanes lanes;
    float largest_radius;
    WT_ARRAY(wt_dynamic_obstacle) obstacles;
    WT_ARRAY(wt_obstacle_note) notes;
};

/// Walks the grid over every body whose centre is within `range`, and some others.
static inline wt_grid_walk wt_bodies_near(const wt_crowd *crowd, wt_vec2 center, float range)
{
    return wt_grid_near(&crowd->grid, center, range + crowd->drift);
}

/// WT_NONE for a body that is not in the grid.
static inline uint32_t wt_place_in_grid(const wt_crowd *crowd, uint32_t slot)
{
    uint32_t place = crowd->cells[slot].place;
    return place < crowd->grid.count && crowd->grid.ids[place] == slot ? place : WT_NONE;
}

/// Call it after any change to a body or its agent that is not made in its own turn.
static inline void wt_agent_wake(wt_crowd *crowd, uint32_t slot)
{
    crowd->rest[slot] &= WT_REST_MOVING;
}

/// The same for a change that can wait until it next looks round.
static inline void wt_agent_nudge(wt_crowd *crowd, uint32_t slot)
{
    crowd->rest[slot] &= WT_REST_MOVING | WT_REST_BLIND | WT_REST_JAMMED;
}

/// The navmesh of that type in the frame of an anchored point: a platform's, or the world's. It may be null.
static inline wits_navmesh *wt_mesh_at(const wt_crowd *crowd, uint32_t type, wits_vec3 point)
{
    uint32_t berth = wt_berth_of(crowd->decks, point);
    return berth == WT_NONE ? crowd->meshes[type] : crowd->decks->list.items[berth].meshes[type];
}

static inline wits_navmesh *wt_mesh_of(const wt_crowd *crowd, const wt_agent *agent)
{
    return wt_mesh_at(crowd, agent->type, agent->at);
}

/// Whether its whole trip is on the world's own navmesh, and on no platform.
static inline bool wt_agent_stays_ashore(const wt_crowd *crowd, const wt_agent *agent)
{
    return !agent->transit && wt_mesh_of(crowd, agent) == crowd->meshes[agent->type];
}

static inline const wits_filter *wt_filter_of(const wt_crowd *crowd, const wt_agent *agent)
{
    return agent->filter ? wt_intern_record(&crowd->filters, agent->filter) : &crowd->plain_filter;
}

// crowd.c

/// Lists in `requesters` the slots that make this request, rising. It never allocates.
void wt_crowd_list_requests(wt_crowd *crowd, uint16_t request);

// modes.c

/// The one transition between modes. It drops the path and the claims of the old mode, and asks for a path if
/// the new one travels, so set `destination` or `home` first. Setting the same mode starts it afresh.
void wt_agent_set_mode(wt_crowd *crowd, uint32_t slot, wt_agent_mode mode);
/// Ends whatever the agent was doing. It then stands, and belongs where its brakes will leave it.
void wt_agent_halt(wt_crowd *crowd, uint32_t slot, wt_trip_outcome outcome);
/// Changes the destination of the order that it has.
void wt_agent_head_for(wt_crowd *crowd, uint32_t slot, wits_vec3 destination);
/// Asks for a new path. The agent keeps to its old one meanwhile.
void wt_agent_want_path(wt_crowd *crowd, uint32_t slot);
/// Whether its state machines agree with each other, as they do between any two turns.
bool wt_agent_is_consistent(const wt_crowd *crowd, const wt_agent *agent);

// ground.c

/// Its navmesh, or null if it has no ground. For use after wt_crowd_follow_navmeshes.
const wits_navmesh *wt_agent_land(const wt_crowd *crowd, uint32_t slot);
/// A point that the game gives may be on the ground, or `base_offset` above it as positions are reported.
/// Returns whichever of the two readings has ground nearer.
wits_vec3 wt_agent_lower_to_feet(const wt_crowd *crowd, uint32_t slot, wits_vec3 point);
/// The ground of its goal, by the rule of every path: one in a masked area stays there, and is out of reach.
/// False if there is none within the filter's `snap`.
bool wt_agent_find_goal(const wt_crowd *crowd, const wt_agent *agent, wt_place *goal);

// route.c

/// Gives the agent `fresh` corners to walk to, and then the last `kept` of its old path. False when memory
/// ran out.
bool wt_route_store(wt_crowd *crowd, uint32_t slot, const wt_path_corner *found, uint32_t fresh,
                    uint32_t kept);
/// Whether a tile within `margin` of the box round two points may have changed since `version`.
bool wt_ground_touched(const wits_navmesh *mesh, wits_vec3 a, wits_vec3 b, float margin, uint64_t version);
/// Brings the path up to date with the navmesh. False if it can no longer be walked.
bool wt_route_review(const wt_crowd *crowd, wt_agent *agent);

// crossing.c. `def` is null for a generated link.

/// How a link is crossed between two of its points: as it says, or else by its shape.
wits_link_motion wt_link_motion(const wt_crowd *crowd, const wits_navmesh *mesh, const wits_link_def *def,
                                wits_vec3 from, wits_vec3 to);
/// From where the agent stands.
wt_traversal wt_plan_crossing(const wt_agent *agent, const wits_link_def *def, wits_link_motion motion,
                              wits_vec3 to);
/// Where its feet are, `time` seconds after the takeoff.
wits_vec3 wt_crossing_point(const wt_traversal *crossing, wits_vec3 to, float time);
/// The direction that it faces meanwhile, or zero.
wt_vec2 wt_crossing_heading(const wt_traversal *crossing, wits_vec3 to);

// riders.c, transit.c and boarding.c, for a world that has platforms

/// wt_agent_placed, for a position in the world, and what it does once that is anchored (ground.c).
void wt_agent_placed_among_decks(wt_crowd *crowd, uint32_t slot, bool warped);
void wt_agent_follow_placement(wt_crowd *crowd, uint32_t slot, bool warped);
/// Call it after giving an actor an anchored position between the crowd's turns.
void wt_agent_take_seat(wt_crowd *crowd, uint32_t slot);
/// For an agent whose `at` has passed from one berth, or WT_NONE, to another. It ends the trip.
void wt_agent_change_frame(wt_crowd *crowd, uint32_t slot, uint32_t from, uint32_t to);
/// Each turns a direction between the world and the agent's frame.
wt_vec2 wt_direction_to_agent(const wt_crowd *crowd, const wt_agent *agent, wt_vec2 direction);
wt_vec2 wt_direction_from_agent(const wt_crowd *crowd, const wt_agent *agent, wt_vec2 direction);
void wt_agent_state_in_world(const wt_crowd *crowd, uint32_t slot, wits_agent_state *state);
/// A platform as those who are not on it see it. False in a vacant berth.
bool wt_deck_as_obstacle(const wt_decks *decks, uint32_t berth, wt_dynamic_obstacle *obstacle,
                         wits_bounds *box);
/// Anchored. In transit, `destination` is only the end of a leg.
wits_vec3 wt_agent_final_goal(const wt_crowd *crowd, uint32_t slot);
/// Starts the trip afresh, for a goal in any frame.
void wt_agent_set_out(wt_crowd *crowd, uint32_t slot, wits_vec3 goal);
/// Anchors a new goal. False if the agent is simply to walk there.
bool wt_transit_takes_goal(wt_crowd *crowd, uint32_t slot, wits_vec3 *goal);
/// Before a berth changes hands: the goals in it stay where they last were in the world.
void wt_crowd_unanchor_goals(wt_crowd *crowd, uint32_t berth);
/// Towards the door that it waits for.
wt_vec2 wt_transit_heading(const wt_crowd *crowd, uint32_t slot);
void wt_transit_lasting(wt_keep *keep, wt_crowd *crowd, uint32_t slot);
void wt_crowd_update_transits(wt_crowd *crowd, float dt);

// groups.c and lanes.c

/// How far a member has to go, measured along its group's route, so that those in their places have equally
/// far.
float wt_member_remaining(const wt_agent *agent);
/// Makes the waypoints from the guide's path. Returns the work.
uint64_t wt_group_lay_route(wt_crowd *crowd, wt_agent_group *group);
/// Serves a member who wants a path with its lane. Unfinished if it must search as any agent does.
wt_plan_outcome wt_plan_lane(wt_crowd *crowd, uint32_t slot, uint64_t *spent);

// survey.c

/// Notes how every body stands, for others to read while they move.
void wt_crowd_survey(wt_crowd *crowd);
wt_mobility wt_mobility_of(const wt_crowd *crowd, uint32_t slot);

/// Whether, by the survey, a slot is vacant, or its actor is dead or is not moved by wits. Such a one is
/// awake only from a change to it until it has roused those round it.
static inline bool wt_takes_no_turns(const wt_crowd *crowd, uint32_t slot)
{
    return crowd->views[slot].mobility == WT_BODY_ABSENT || crowd->agents[slot].mode == WT_MODE_NONE;
}

// turns.c

/// Lists in `bodies` the slots that lack this bit of `rest`, rising.
void wt_crowd_list_restless(wt_crowd *crowd, uint8_t bit);
/// After the survey: wakes those whom something has come near.
void wt_crowd_rouse(wt_crowd *crowd, float dt);
/// Lists in `bodies` the places in the grid of the agents who take a turn, rising. Returns how many others
/// are on the move.
uint32_t wt_crowd_list_turns(wt_crowd *crowd, float dt);

// passages.c

/// What a kind of passage tells the queues.
typedef struct wt_passage_type {
    wt_passage_kind kind;
    uint16_t request;
    /// Brings an agent's claim up to date. False if it no longer wants the passage.
    bool (*renew)(wt_crowd *crowd, uint32_t slot, wt_claim *claim);
    /// `head` is the first in the passage's queue.
    wt_passage_rule (*rule)(const wt_crowd *crowd, const wt_agent *head);
} wt_passage_type;

/// Renews the claims, and leaves their agents in `requesters`, queue by queue: the slot is a key's low half.
void wt_claims_renew(wt_crowd *crowd, const wt_passage_type *type, float dt);
/// Goes through those queues, and admits whom each passage's rule allows.
void wt_claims_admit(wt_crowd *crowd, const wt_passage_type *type);

// The serial parts of a step. Those that return a bool are false when memory ran out.

/// Moves the destination of each agent whose order names an actor.
void wt_crowd_track_targets(wt_crowd *crowd);
bool wt_crowd_update_groups(wt_crowd *crowd);
bool wt_crowd_update_chokepoints(wt_crowd *crowd, float dt);
bool wt_crowd_update_passing_places(wt_crowd *crowd, float dt);
void wt_crowd_update_links(wt_crowd *crowd, float dt);
void wt_crowd_part_piles(wt_crowd *crowd);
/// Notes for each agent the dynamic obstacles near it.
bool wt_crowd_note_obstacles(wt_crowd *crowd);
