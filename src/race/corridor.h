// The road as the game gave it: a polyline with a width to each side. It lives only while a track is built.
#pragma once

#include "race/track.h"

typedef struct wt_corridor_point {
    wits_vec3 at;
    float right, left;
    double distance;  // along the polyline
    wt_vec2 bisector; // of the directions in and out
    float squeeze;    // the share of its widths that lies square to the legs on either side
    uint32_t source;  // its index as given
} wt_corridor_point;

typedef struct wt_corridor {
    WT_ARRAY(wt_corridor_point) points; // a closed one ends with its first again
    bool closed;
    double length;
    float half_width; // the mean
} wt_corridor;

/// Checks the points and drops repeats. The caller frees `points`, after a failure too.
wits_status wt_corridor_make(wt_env *env, wt_corridor *corridor, const wits_track_def *def,
                             const wits_waypoint *points, uint32_t count, wits_error *error);
wits_vec3 wt_corridor_at(const wt_corridor *corridor, double distance);
/// How far from a station, to its left for a `side` of 1 and its right for -1, a point is `margin` inside the
/// edge. The station lies near `distance`.
float wt_corridor_reach(const wt_corridor *corridor, const wt_station *station, double distance, float side,
                        float margin);
