// The first stage of a sampled tile, which all types of agent share: each cell lists the faces that touch it.
//
// Faces keep the world's coordinates, in cells, so that two tiles get the same bits for a cell that both
// read.
#pragma once

#include "bake/draft.h"

/// Faces this level or more have one height in a cell. It is the cosine of about 50 degrees.
#define WT_GENTLE_UP 0.64f

typedef struct wt_face {
    double x[3], z[3];      // sorted by z
    float y[3];             // metres
    float slope_x, slope_z; // metres for each cell; 0 if it is upright
    float low, high;
    float up; // the y of its unit normal
    uint8_t area;
    bool solid; // it bounds one
} wt_face;

/// The part of a face that lies in a cell. A gentle face has its height at the cell's centre for both.
typedef struct wt_fragment {
    uint32_t next; // in the cell; 0 ends the list
    uint32_t face;
    float low, high;
} wt_fragment;

/// A row takes its fragments from blocks of its own, so that they can be fetched into the cache together. A
/// block's first fragment holds the row's previous block in `next`, and its own size in `face`.
typedef struct wt_raster_row {
    uint32_t block;
    uint32_t next, end; // what is left of it
} wt_raster_row;

typedef struct wt_raster {
    wt_arena *arena;
    const wits_level *level;
    int32_t x, z;         // the world's cell at the low corner of the margin
    int32_t side, margin; // cells, of which `side` includes both margins
    double cell, per_metre;
    wt_point_box floored; // holds the cells of all faces that look up
    uint32_t *heads;      // each cell's first fragment, row after row
    wt_raster_row *rows;
    WT_ARRAY(wt_face) faces;
    WT_ARRAY(wt_fragment) fragments; // the env's, and kept from tile to tile
    wt_keys volumes;                 // their slots are the low halves; the one that counts most is last
    float *row_low, *row_high;       // scratch
} wt_raster;

bool wt_scratch_grow(wt_env *env, void *items, uint32_t count, uint32_t *capacity, uint64_t wanted,
                     size_t item_size);

/// As wt_array_reserve, but it touches no memory beyond the array's count, which for a small bake is most.
#define wt_scratch_reserve(env, array, wanted)                                                               \
    ((uint64_t)(wanted) <= (array)->capacity ||                                                              \
     wt_scratch_grow(env, &(array)->items, (array)->count, &(array)->capacity, wanted,                       \
                     sizeof *(array)->items))

/// Places the raster, and finds its volumes.
bool wt_raster_begin(wt_raster *raster, wt_arena *arena, const wt_tile_job *job);
bool wt_raster_fill(wt_raster *raster, const wt_tile_job *job);

/// Seen from above. Of faces that share an edge from its two sides, exactly one holds a point on it.
bool wt_face_holds(const wt_face *face, double x, double z);

static inline float wt_face_height(const wt_face *face, double x, double z)
{
    float y = face->y[0] + face->slope_z * (float)(z - face->z[0]) + face->slope_x * (float)(x - face->x[0]);
    return wt_clamp(y, face->low, face->high);
}

/// The most that it climbs across a cell, in metres.
static inline float wt_face_rise(const wt_face *face)
{
    return wt_max(face->slope_x, -face->slope_x) + wt_max(face->slope_z, -face->slope_z);
}

/// The cells of a grid, from `low` up to `high`, that lie within `reach` metres of a tile.
wt_point_box wt_grid_near_tile(const wt_tile_job *job, const wt_level_object *grid, double reach);
/// Where the run of cells of one area that starts at (x, z) ends, which is at `limit` or before.
int32_t wt_grid_run_end(const wits_level *level, const wt_level_object *grid, int32_t x, int32_t z,
                        int32_t limit);
/// The corners of the floor of such a run, which faces up.
void wt_grid_run_corners(const wt_level_object *grid, int32_t x, int32_t end, int32_t z,
                         wits_vec3 corners[4]);
