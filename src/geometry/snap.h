// Snap rounding (Hobby, 1999): any segments become edges that meet only at their ends.
#pragma once

#include "base/array.h"
#include "geometry/triangulate.h"

/// All the segments that run between two points, as one.
typedef struct wt_snapped_edge {
    uint32_t from, to; // `from` is the lower
    int32_t rise;
    uint32_t tag;
} wt_snapped_edge;

typedef struct wt_snapped {
    wt_point *points; // all different, sorted by x and then z, with room for four more
    uint32_t point_count;
    WT_ARRAY(wt_snapped_edge) edges; // sorted by their ends
} wt_snapped;

/// False when memory ran out.
bool wt_snap_round(wt_arena *arena, const wt_segment *segments, uint32_t count, wt_snapped *snapped);
