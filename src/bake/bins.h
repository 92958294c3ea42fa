// Sorting a level's triangles into the tiles that read them.
#pragma once

#include "bake/baker.h"

/// A triangle of an object; or all of a grid, which has WT_NONE.
typedef struct wt_bake_source {
    uint32_t object, triangle;
} wt_bake_source;

/// Tile i reads `sources[starts[i]]` up to `sources[starts[i + 1]]`, which are in the level's order.
typedef struct wt_bins {
    uint32_t *starts;
    wt_bake_source *sources;
} wt_bins;

/// False when memory ran out. Free the bins either way.
bool wt_bins_fill(wt_env *env, const wits_level *level, const wt_bake_plan *plan, const wt_tile_key *keys,
                  uint32_t count, wt_bins *bins);
void wt_bins_free(wt_env *env, wt_bins *bins);

static inline void wt_object_triangle(const wt_level_object *object, uint32_t triangle, wits_vec3 corners[3])
{
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = object->vertices[object->indices[3 * (size_t)triangle + i]];
}

/// (b - a) x (c - a), in doubles, which keep the direction of a sliver.
typedef struct wt_normal {
    double x, y, z;
} wt_normal;

static inline wt_normal wt_triangle_normal(const wits_vec3 p[3])
{
    double ux = (double)p[1].x - p[0].x, uy = (double)p[1].y - p[0].y, uz = (double)p[1].z - p[0].z;
    double vx = (double)p[2].x - p[0].x, vy = (double)p[2].y - p[0].y, vz = (double)p[2].z - p[0].z;
    return (wt_normal){uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx};
}

static inline double wt_normal_length(wt_normal n)
{
    return sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
}
