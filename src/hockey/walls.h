// The shape of the table, and a puck's flight in it: what the simulation and the opponent share.
#pragma once

#include "base/archive.h"
#include "base/math.h"
#include "base/table.h"

#include <wits/hockey.h>

extern const wits_table wt_rink_table;

typedef struct wt_puck {
    wt_vec2 at, velocity;
} wt_puck;

typedef struct wt_impact {
    float time;
    wt_vec2 normal; // towards the puck
} wt_impact;

/// wt_def_take, and that the bodies fit the table.
wits_status wt_rink_take(wits_rink_def *rink, const wits_rink_def *given, wits_error *error);
void wt_rink_def_archive(wt_archive *archive, wits_rink_def *rink);
wits_status wt_check_rink_state(const wits_rink_state *state, wits_error *error);
/// Floats that are all places, velocities or times on a table. A load refuses wild ones.
void wt_archive_rink_floats(wt_archive *archive, void *floats, size_t bytes);

/// The nearest place for the centre of a disc, with the goals shut.
wt_vec2 wt_rink_contain(const wits_rink_def *rink, wt_vec2 at, float radius);
/// The same for a mallet, in the half towards `sign` (-1 or 1).
wt_vec2 wt_mallet_contain(const wits_rink_def *rink, wt_vec2 at, float sign);

/// Each replaces `first` if the puck meets something sooner than its time, and says whether it did. The
/// disc's `velocity` is its own, and `reach` is the sum of the radii.
bool wt_meet_disc(wt_puck puck, wt_vec2 center, wt_vec2 velocity, float reach, wt_impact *first);
bool wt_meet_walls(const wits_rink_def *rink, wt_puck puck, wt_impact *first);

/// Bounces off a surface that moves at `surface`.
void wt_puck_bounce(const wits_rink_def *rink, wt_puck *puck, wt_vec2 normal, wt_vec2 surface, float bounce);
/// Where it will be, if it meets no mallet. It stops on a goal line. Drag is left out.
wt_puck wt_puck_fly(const wits_rink_def *rink, wt_puck puck, float seconds);

static inline bool wt_puck_in_goal(const wits_rink_def *rink, wt_vec2 at)
{
    return fabsf(at.x) >= rink->length / 2;
}
