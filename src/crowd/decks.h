// The ground of moving platforms, and those who ride on it.
//
// The crowd holds everything about a rider in its platform's berth (level/platform.h), where the ground
// stands still, so it walks, plans and avoids there as anywhere else. A point that is in a berth or else in
// the world is called anchored: it moves with its platform. The rest of the world sees a rider where its
// platform is.
#pragma once

#include "actor/events.h"
#include "base/jobs.h"
#include "level/platform.h"
#include "mesh/query.h"

/// The dock of a platform that rests anywhere but at a stop. The others are numbered as the stops are.
#define WT_CHANCE_DOCK WITS_MAX_STOPS

/// A place where an agent of one type can step between a platform at a dock and the ground beside it.
typedef struct wt_gangway {
    wits_vec3 aboard; // in the berth
    wits_vec3 ashore;
    wt_vec2 outward; // in the berth
    wt_vec2 away;    // the same in the world
    uint32_t type, dock;
    uint32_t door; // gangways side by side are one door, and this is the index of its first
} wt_gangway;

/// How far the bake of a deck has come, which may be further than has been paid for.
typedef struct wt_deck_bake {
    uint64_t stamp;           // that it is for
    uint64_t work, type_work; // that the types before this one took, and this one so far
    uint32_t type;            // WITS_MAX_AGENT_TYPES when it is done
    wits_navmesh *meshes[WITS_MAX_AGENT_TYPES];
} wt_deck_bake;

#define WT_DECK_READY UINT64_MAX

/// A platform's ground.
typedef struct wt_deck {
    wits_object object; // the platform that the riders know of
    uint64_t stamp;     // of the platform and the types of agent that the riders know of; 0 in a vacant berth
    uint64_t paid; // work towards its bake, or WT_DECK_READY. Until then it carries, and nobody walks on it
    wt_placement placement, before; // at the end of the last step, and at its start
    float dt;                       // s between those
    float rested;                   // s
    float clearing;                 // s for which nobody boards, as others are getting off
    uint32_t dock;                  // where it is now, or WT_NONE
    wt_placement chance_dock;
    uint64_t surveyed;                       // a hash of the docks that `gangways` are for
    uint64_t versions[WITS_MAX_AGENT_TYPES]; // of the world's navmeshes then
    WT_ARRAY(wt_gangway) gangways;

    // Not saved: a load bakes them again.
    wt_deck_bake bake;
    wits_level *level;
    wits_navmesh *meshes[WITS_MAX_AGENT_TYPES]; // the bake's, once it is ready; null for a type with no room
    wits_vec3 hull[8];                          // from above, in the berth
    uint32_t hull_count;
} wt_deck;

/// What an actor has to do with platforms. It has no padding, and its floats come first.
typedef struct wt_rider {
    wits_vec3 seat;     // its feet in a berth, or zeros if nothing carries it
    wits_vec3 velocity; // in that berth

    // Of an agent in transit: see transit.c
    wits_vec3 goal;       // anchored
    wits_vec3 chosen_for; // what that was when its door was chosen
    wits_vec3 door, exit; // ashore: where it next gets on or off, and where it gets off after that
    float timer;          // s
    uint32_t berth;       // of that door
    uint32_t knows_exit;
    uint32_t crossing; // the berth whose gangway it is on, plus one; or 0
} wt_rider;

/// A link of the world's navmesh that stands for a ride.
typedef struct wt_ride {
    wits_vec3 from, to;
    float cost;
} wt_ride;

typedef struct wt_decks {
    wt_env *env;
    wt_actors *actors;
    wits_level *const *level;
    wits_navmesh *const *meshes; // the world's
    WT_ARRAY(wt_deck) list;      // by berth; empty in a world that has never had a platform
    wt_rider *riders;            // by slot; it may be null while `list` is empty
    uint32_t capacity;
    uint64_t followed; // a hash of the level and the types of agent that all decks are for, or 0. Not saved
    WT_ARRAY(wt_ride) rides; // scratch
    wt_nav_scratch scratch;
} wt_decks;

struct wt_crowd;

/// The berth that an anchored point is in, or WT_NONE.
static inline uint32_t wt_berth_of(const wt_decks *decks, wits_vec3 point)
{
    if (decks->list.count == 0 || point.y >= WT_BERTHS_TOP)
        return WT_NONE;
    uint32_t berth = (uint32_t)wt_floor_int((WT_BERTHS_TOP - point.y) / WT_BERTH_HEIGHT);
    return berth < decks->list.count ? berth : WT_NONE;
}

/// The berth of the platform that carries an actor, or WT_NONE.
static inline uint32_t wt_rider_berth(const wt_decks *decks, uint32_t slot)
{
    return decks->list.count > 0 ? wt_berth_of(decks, decks->riders[slot].seat) : WT_NONE;
}

/// It takes WT_NONE, for the world's own ground.
static inline bool wt_deck_is_ready(const wt_decks *decks, uint32_t berth)
{
    return berth == WT_NONE || decks->list.items[berth].paid == WT_DECK_READY;
}

// deck_ground.c

/// Null in a vacant berth.
const wt_platform *wt_platform_in(const wt_decks *decks, uint32_t berth);
/// Adds the sizes of the types of agent to a hash. It is never 0.
uint64_t wt_stamp_with_types(const wt_decks *decks, uint64_t stamp);
/// Of all that a deck is baked from; 0 in a vacant berth.
uint64_t wt_deck_stamp(const wt_decks *decks, uint32_t berth);
/// Whether the platform of a berth has gone, or needs baking again, and its riders have yet to be told.
bool wt_deck_is_stale(const wt_decks *decks, uint32_t berth);
/// Starts the bake afresh, unless it is of the platform as that is now. False when memory ran out.
bool wt_deck_begin_ground(wt_decks *decks, uint32_t berth);
/// Bakes as far as has been paid for, and has `meshes` show whether that is all. False when memory ran out.
bool wt_deck_catch_up(wt_decks *decks, wt_deck *deck);
void wt_deck_free_ground(wt_deck *deck);

// decks.c. `crowd` may be null.

void wt_decks_free(wt_decks *decks);
/// False when memory ran out.
bool wt_decks_reserve(wt_decks *decks, uint32_t capacity);
/// Starts the decks of platforms that are new, lets go of those that have gone, and seats whoever that
/// concerns. It bakes the new ones for up to `work`.
wits_status wt_decks_follow_level(wt_decks *decks, struct wt_crowd *crowd, uint64_t work, wits_error *error);
/// Goes on baking them, in their turn of a step.
wits_status wt_decks_bake(wt_decks *decks, struct wt_crowd *crowd, wt_jobs *jobs, wits_error *error);
/// Saves or loads an anchored point. One in a stale berth is saved as a point of the world.
void wt_keep_anchored(wt_keep *keep, const char *key, const wt_decks *decks, wits_vec3 *point);
/// Forgets all that is saved.
void wt_decks_clear(wt_decks *decks);
void wt_decks_archive(wt_archive *archive, wt_decks *decks);
/// Before the crowd's.
void wt_decks_lasting(wt_keep *keep, wt_decks *decks);
void wt_decks_draw(const wt_decks *decks, wits_drawing *drawing);

// docks.c

/// After the platforms have moved and the navmeshes have changed: finds where each is docked, and keeps its
/// gangways and its links up to date.
wits_status wt_decks_dock(wt_decks *decks, wits_error *error);
/// Takes away the links of a berth.
wits_status wt_deck_unlink(wt_decks *decks, uint32_t berth, wits_error *error);
/// The berth of the platform whose ride a placed link stands for, or WT_NONE.
uint32_t wt_ride_berth(const wt_decks *decks, const wits_link_def *link);

// riders.c. All but the first two are safe in a parallel loop, and cheap in a world with no platform.

/// After the platforms have moved: brings their riders along.
void wt_decks_carry(wt_decks *decks, float dt);
/// Finds what carries an actor that has been put somewhere, if the crowd does not know of it.
void wt_rider_seat(wt_decks *decks, uint32_t slot);
/// Where a berth is now. The game may have moved its platform since the last step.
wt_placement wt_berth_placement(const wt_decks *decks, uint32_t berth);
/// Anchors a point of the world to the platform that it is on, or else leaves it as it is. One that is to be
/// `snapped` to the ground of that type of agent may also be near the platform.
wits_vec3 wt_anchor_point(const wt_decks *decks, uint32_t type, wits_vec3 point, bool snapped);
/// Where an anchored point is in the world.
wits_vec3 wt_world_point(const wt_decks *decks, wits_vec3 point);
/// An anchored point in another frame: that berth's, or for WT_NONE the world's.
wits_vec3 wt_point_in_frame(const wt_decks *decks, wits_vec3 point, uint32_t berth);
/// A direction from above, from one such frame to another.
wt_vec2 wt_direction_in_frame(const wt_decks *decks, wt_vec2 direction, uint32_t from, uint32_t to);
/// Moves a point of the world as a berth's platform has moved in this step, if it is on that platform. It
/// also turns `direction` then, which may be null.
void wt_carry_point(const wt_decks *decks, uint32_t berth, wits_vec3 *point, wt_vec2 *direction);
/// That of the floor under a rider, over the last step.
wits_vec3 wt_floor_velocity(const wt_decks *decks, uint32_t slot);
/// Whether there is floor of the deck under a point of its berth, and how far above or below.
bool wt_deck_holds(const wt_deck *deck, wits_vec3 point, float *distance);
