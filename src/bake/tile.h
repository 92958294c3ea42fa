// A baked tile: the ground of one square of the level, for one type of agent, as convex polygons.
//
// Outlines lie on an integer lattice local to the tile, from 0 to `span` both ways. Heights are kept apart,
// in surfaces, so any piece cut from a polygon has the heights that it had.
#pragma once

#include "base/archive.h"
#include "geometry/predicates.h"

#define WT_MAX_TILE_SPAN (1 << 20)

/// What all the tiles of a navmesh share. Tile (0, 0) starts at the world's origin.
typedef struct wt_lattice {
    double unit;  // metres: a power of two, and 1/1024 by default, so that whole metres are exact
    int32_t span; // units along a side of a tile; 32,768 by default
} wt_lattice;

typedef struct wt_tile_key {
    int32_t x, z;
} wt_tile_key;

/// What lies across an edge, when it is no polygon of the tile. An edge that lies along a side of the tile is
/// WT_EDGE_SEAM + the side, and is a wall wherever the next tile has no such edge at about its height. Both
/// tiles agree on where ground meets their seam, to within a unit, but may split it in different places.
#define WT_EDGE_WALL 0xffffffffu
#define WT_EDGE_SEAM 0xfffffff0u
enum {
    WT_SIDE_LOW_X,
    WT_SIDE_HIGH_X,
    WT_SIDE_LOW_Z,
    WT_SIDE_HIGH_Z,
};

/// A corner of a polygon, and the edge from it to the next. Inside a tile, neighbours share whole edges: the
/// neighbour has the same two points the other way round. Polygons that only touch at a point are not joined.
typedef struct wt_tile_corner {
    wt_point at;
    uint32_t neighbor; // a polygon, WT_EDGE_WALL, or WT_EDGE_SEAM + a side
} wt_tile_corner;

/// It turns left (from +x towards +z), is convex, has an area, and may have straight corners. It may have
/// any number of corners.
typedef struct wt_tile_polygon {
    uint32_t first, count; // of its corners
    uint32_t surface;      // its heights, which hold inside it and on its edges
    uint32_t sheet;        // polygons of one sheet never overlap, seen from above; they stand together
    uint32_t area;
} wt_tile_polygon;

/// Heights: a plane, plus a quadtree of patches where the ground is not plane.
typedef struct wt_surface {
    wt_point origin;
    float height;           // of the plane at `origin`
    float slope_x, slope_z; // metres for each unit
    float low, high;        // no height on the polygon lies outside these
    uint32_t root;          // a patch, or WT_NONE
    uint32_t shift;         // the root covers 1 << shift units from `origin`
} wt_surface;

/// The heights above the plane at four corners, x first; or WT_PATCH_SPLIT and, in the last two, where its
/// four children start.
typedef struct wt_patch {
    int16_t corners[4];
} wt_patch;

#define WT_PATCH_SPLIT INT16_MIN
#define WT_PATCH_UNITS 4 // lattice units in one of a patch's

/// A zeroed one is empty. It owns its arrays.
typedef struct wt_tile {
    wt_tile_key key;
    WT_ARRAY(wt_tile_corner) corners;
    WT_ARRAY(wt_tile_polygon) polygons;
    WT_ARRAY(wt_surface) surfaces;
    WT_ARRAY(wt_patch) patches;
} wt_tile;

static inline double wt_tile_size(wt_lattice lattice)
{
    return lattice.unit * lattice.span;
}

/// The tile that holds a place in the world.
static inline wt_tile_key wt_tile_at(wt_lattice lattice, double x, double z)
{
    return (wt_tile_key){wt_floor_int(x / wt_tile_size(lattice)), wt_floor_int(z / wt_tile_size(lattice))};
}

/// A tile's own coordinate, in units, as the world's, in metres. Exact.
static inline double wt_tile_to_world(wt_lattice lattice, int32_t tile, double local)
{
    return ((double)tile * lattice.span + local) * lattice.unit;
}

static inline double wt_tile_from_world(wt_lattice lattice, int32_t tile, double world)
{
    return world / lattice.unit - (double)tile * lattice.span;
}

/// The height in metres at (x, z), in the tile's units. It is finite and within the surface's `low` and
/// `high` anywhere. Neighbours agree along their edge to a few centimetres, or to a step where there is one.
float wt_tile_height(const wt_tile *tile, wt_lattice lattice, uint32_t surface, float x, float z);

/// A point of the ground: x and z in the tile's units, y in metres.
typedef void wt_ground_triangle(void *context, wits_vec3 a, wits_vec3 b, wits_vec3 c);

/// Covers a convex outline that lies on a surface with triangles that follow its heights and turn left.
void wt_tile_cover(const wt_tile *tile, wt_lattice lattice, uint32_t surface, const wt_point *outline,
                   uint32_t count, wt_ground_triangle *emit, void *context);

/// Null if the tile is as this header says, or else what is wrong. It does not look for overlaps.
const char *wt_tile_fault(const wt_tile *tile, wt_lattice lattice);

/// A load refuses a tile that has a fault.
void wt_tile_archive(wt_archive *archive, wt_env *env, wt_lattice lattice, wt_tile *tile);
void wt_lattice_archive(wt_archive *archive, wt_lattice *lattice);
/// It reuses the arrays of `to`, which may be empty. False when memory ran out; `to` must still be freed.
bool wt_tile_copy(wt_env *env, wt_tile *to, const wt_tile *from);
void wt_tile_free(wt_env *env, wt_tile *tile);

/// What an edge with no neighbour in the tile is: a seam if it lies along a side, and otherwise a wall.
static inline uint32_t wt_tile_border(wt_lattice lattice, wt_point from, wt_point to)
{
    if (from.x == to.x && (from.x == 0 || from.x == lattice.span))
        return WT_EDGE_SEAM + (from.x == 0 ? WT_SIDE_LOW_X : WT_SIDE_HIGH_X);
    if (from.z == to.z && (from.z == 0 || from.z == lattice.span))
        return WT_EDGE_SEAM + (from.z == 0 ? WT_SIDE_LOW_Z : WT_SIDE_HIGH_Z);
    return WT_EDGE_WALL;
}

static inline uint32_t wt_patch_children(wt_patch patch)
{
    uint32_t children;
    memcpy(&children, &patch.corners[2], sizeof children);
    return children;
}

static inline wt_patch wt_split_patch(uint32_t children)
{
    wt_patch patch = {{WT_PATCH_SPLIT}};
    memcpy(&patch.corners[2], &children, sizeof children);
    return patch;
}

/// A leaf's height, in its own units, at shares `u` and `v` of its sides.
static inline float wt_patch_height(wt_patch patch, float u, float v)
{
    return wt_mix(wt_mix(patch.corners[0], patch.corners[1], u),
                  wt_mix(patch.corners[2], patch.corners[3], u), v);
}

static inline float wt_plane_height(const wt_surface *surface, float x, float z)
{
    return surface->height + surface->slope_x * (x - (float)surface->origin.x) +
           surface->slope_z * (z - (float)surface->origin.z);
}
