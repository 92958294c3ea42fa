// A tile in the making. Each kind of source adds its sheets to one, and finishing joins them.
#pragma once

#include "bake/bins.h"
#include "geometry/triangulate.h"

/// Tags of segments, of which the least counts. An edge with no tag and no neighbour is a wall.
enum {
    WT_TAG_WALL, // nothing is joined across it
    WT_TAG_OPEN, // another sheet may go on from it
};

/// What one tile is made from.
typedef struct wt_tile_job {
    const wits_level *level;
    const wt_bake_plan *plan;
    wt_tile_key key;
    const wt_bake_source *sources;
    uint32_t source_count;
} wt_tile_job;

typedef WT_ARRAY(wt_segment) wt_segments;

typedef struct wt_draft {
    wt_arena *arena;
    wt_lattice lattice;
    wt_tile tile; // its arrays are the arena's
    uint32_t sheets;
} wt_draft;

// All that follows, and all the stages of a bake, are false when memory ran out.

/// Adds those polygons of a mesh whose values are areas, from 0 to 31, as a new sheet. Each gets a copy of
/// `surface`, with its own `low` and `high`.
bool wt_draft_add_sheet(wt_draft *draft, const wt_convex_mesh *mesh, wt_surface surface);

/// Joins open edges that coincide to within `climb` metres of height, and copies the tile out of the arena.
bool wt_draft_finish(wt_draft *draft, float climb, wt_env *env, wt_tile *tile);

/// Gives a polygon's surface a plane, and the bounds that follow from it.
void wt_draft_set_plane(wt_draft *draft, uint32_t polygon, wt_surface plane);

typedef struct wt_point_box {
    wt_point low, high;
} wt_point_box;

static inline wt_point_box wt_point_box_with(wt_point_box box, wt_point p)
{
    return (wt_point_box){{wt_min_int(box.low.x, p.x), wt_min_int(box.low.z, p.z)},
                          {wt_max_int(box.high.x, p.x), wt_max_int(box.high.z, p.z)}};
}

wt_point_box wt_polygon_box(const wt_tile *tile, wt_tile_polygon polygon);

/// The place of the first of the sorted keys that is greater.
uint32_t wt_first_key_above(const wt_keys *keys, uint64_t key);

bool wt_add_loop(wt_arena *arena, wt_segments *segments, const wt_point *points, uint32_t count, int32_t rise,
                 uint32_t tag);

/// The sources that need no sampling: a grid with nothing else near, and a finished navmesh.
bool wt_draft_grid(wt_draft *draft, const wt_tile_job *job, float radius);
bool wt_draft_ready_made(wt_draft *draft, const wt_tile_job *job, float climb);
