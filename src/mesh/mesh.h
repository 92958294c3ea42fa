// A navmesh as searches and crowds read it: flat arrays of convex polygons and half-edges.
//
// Coordinates from above are integers on one lattice for the whole world, within +-2^30, so a cross product
// of differences is exact in an int64_t. Heights are metres.
//
// Each tile owns one range of each array, and ranges have gaps between them: loop over tiles, or skip
// polygons whose `edge_count` is 0. The numbers of polygons, edges, vertices and off-mesh links come back the
// same from a save, so they may be stored and may break ties. The numbers of patches and components do not:
// only compare them.
#pragma once

#include "bake/tile.h"
#include "base/pool.h"
#include "base/text.h"
#include "geometry/shape.h"

#include <wits/navmesh.h>

/// Flags of a half-edge, which tell of the vertex at its start.
enum {
    WT_VERTEX_ON_WALL = 1,
    WT_VERTEX_REFLEX = 2, // the ground round it spans over 180 degrees, so a path may turn here
    WT_VERTEX_MIXED = 4,  // areas meet here, so it may be a corner to a query with a mask or costs
    WT_VERTEX_SPLIT = 8,  // it only divides a straight edge, to match the next tile
};

/// It runs from its vertex to that of the polygon's next edge, with the polygon on its left. Twins share both
/// ends exactly, between tiles too.
typedef struct wt_nav_edge {
    int32_t x, z;
    uint32_t twin;   // WT_NONE at a wall
    uint32_t across; // the twin's polygon, or WT_NONE
    uint32_t poly;
    /// The same for all half-edges that start here and are joined round this point. It is the number of one
    /// of them: of the wall, if there is one.
    uint32_t vertex;
    float y;
    uint8_t flags;
    uint8_t across_area; // 0 at a wall
    bool last;           // of its polygon
} wt_nav_edge;

#define WT_EXIT_BITS 16

/// Convex, and of some area. It may have straight vertices, and share several edges with one neighbour.
typedef struct wt_nav_poly {
    uint32_t first_edge;
    uint32_t edge_count; // 0 in a gap
    uint32_t tile;
    uint32_t patch;
    uint32_t first_offmesh;
    uint32_t offmesh_count; // of those that leave it
    uint32_t surface;       // where its tile keeps its heights
    uint8_t area;
    uint8_t exits;      // edges with a twin, up to 255
    uint16_t exit_bits; // a bit for each of those among its first WT_EXIT_BITS
} wt_nav_poly;

/// One direction of an enabled link, from one polygon to one polygon; a wide link has as many as it needs.
/// Who enters at a share t of the line `from` leaves at the same share of `to`. A link with no width has
/// lines of no length. Crossing costs its length in space times wt_offmesh_cost.
typedef struct wt_offmesh_link {
    wits_vec3 from[2], to[2];
    uint32_t from_poly; // WT_NONE in a gap
    uint32_t to_poly;
    uint32_t link; // a slot of `link_pool`, or WT_NONE if it was generated
    float cost;    // negative: the area's
    uint8_t area;
    uint8_t kind;  // a wits_link_kind
    bool backward; // from the link's `to` to its `from`
    uint8_t unused;
} wt_offmesh_link;

/// Polygons of one tile and one area that hang together. Patches that do so across tiles make a component.
typedef struct wt_nav_patch {
    uint32_t component;
    uint32_t first_border, border_count; // in `borders`: the patches that it touches
    uint8_t area;
} wt_nav_patch;

typedef struct wt_nav_box {
    int32_t min_x, min_z, max_x, max_z;
    float min_y, max_y;
} wt_nav_box;

#define WT_BOX_GROUP 8 // a tile's boxes: one for each polygon, and then one for each group of this many

typedef struct wt_range {
    uint32_t first, count;
} wt_range;

/// The arrays of which each tile owns a range.
typedef enum wt_nav_space {
    WT_NAV_POLYS,
    WT_NAV_EDGES,
    WT_NAV_OFFMESH_LINKS,
    WT_NAV_PATCHES,
    WT_NAV_BORDERS,
    WT_NAV_BOXES,
    WT_NAV_PATCH_ARCS,
    WT_NAV_SPACES,
} wt_nav_space;

/// A stretch of wall that stands on the ground, and is over an agent's head.
typedef struct wt_thin_wall {
    wits_vec3 foot; // of its middle
    wt_vec2 half;   // from there to one end
} wt_thin_wall;

typedef WT_ARRAY(wt_thin_wall) wt_thin_walls;

typedef struct wt_nav_tile {
    int32_t x, z;
    wt_range ranges[WT_NAV_SPACES];
    wt_nav_box box;
    uint64_t shaped;              // the version at which its polygons were last replaced
    uint64_t touched;             // the same for its polygons, edges or off-mesh links
    double ground;                // square metres
    uint32_t areas;               // a bit for each that it has
    const wt_tile *baked;         // its heights, and its ground before any hole was cut
    const wt_thin_walls *walls;   // beside that ground
    struct wt_nav_source *source; // what it is made from (rebuild/store.h)
} wt_nav_tile;

typedef struct wt_nav_link {
    wits_link_def def;
    uint8_t area;
} wt_nav_link;

typedef WT_ARRAY(wt_nav_link) wt_nav_links; // by the slots of their pool

/// What an obstacle that carves cuts out of the ground.
typedef struct wt_nav_hole {
    uint64_t stamp; // the level's; 0 in an empty slot
    wits_obstacle owner;
    wits_bounds bounds;
    wt_shape shape;
} wt_nav_hole;

/// One can go from a component to another, if `areas` are all allowed.
typedef struct wt_nav_arc {
    uint32_t from, to;
    uint32_t areas;
} wt_nav_arc;

typedef WT_ARRAY(wt_nav_arc) wt_nav_arcs;

struct wits_navmesh {
    wt_env own_env;
    wt_env *env; // its own, or its world's

    wits_bake_def def;
    double unit, per_metre; // metres in a step of the lattice, and the reverse
    int32_t tile_steps;     // in a tile's side
    float inset;            // metres that the baked ground keeps from walls

    const wits_level *level; // its world's, whose walls and floors wt_nav_find_ground minds; or null

    WT_ARRAY(wt_nav_poly) polys;
    WT_ARRAY(wt_nav_edge) edges; // its count also bounds the numbers of vertices
    WT_ARRAY(wt_offmesh_link) offmesh_links;
    WT_ARRAY(wt_nav_patch) patches;
    wt_indices borders;
    WT_ARRAY(wt_nav_box) boxes;
    wt_nav_arcs patch_arcs; // what the off-mesh links join, by patches and without repeats; zeros in a gap

    WT_ARRAY(wt_nav_tile) tiles; // in the order of their coming; the slots of unloaded ones are closed up
    wt_indices tile_table;       // open addressing by x and z

    uint32_t area_count;
    wt_name area_names[WITS_MAX_AREAS];
    float area_costs[WITS_MAX_AREAS];
    uint32_t ground_areas; // a bit for each area that some polygon has

    wt_pool link_pool;
    wt_nav_links links;
    uint32_t offmesh_count; // without gaps

    WT_ARRAY(wt_nav_hole) holes; // by the level's obstacle slots

    uint32_t component_span; // components are numbered below this
    wt_nav_arcs arcs;        // sorted by `from`

    /// Rises with every change, and is saved. A rollback takes it back, so key caches by the next two.
    uint64_t version;
    /// Not saved, and never repeated: `epoch` rises with every change and every load, and `ground_epoch` with
    /// those that change baked tiles.
    uint64_t epoch, ground_epoch;

    /// A world puts off carving and rebakes while this is set, so that a search which they keep restarting
    /// can end.
    bool held;

    struct wt_nav_store *store; // what only changes need (rebuild/store.h)

    // path/ keeps its tables here, and is told of changes through the hooks. Any of them may be null.
    struct wt_landmarks *landmarks;
    void (*changed)(wits_navmesh *mesh); // after each change and each load; it cannot fail
    void (*closing)(wits_navmesh *mesh); // before the navmesh is destroyed, or replaced by another bake
};

static inline wt_lattice wt_nav_lattice(const wits_navmesh *mesh)
{
    return (wt_lattice){mesh->unit, mesh->tile_steps};
}

static inline bool wt_area_cost_valid(float cost)
{
    return cost >= 0.001f && cost <= 1e6f;
}

static inline uint32_t wt_next_edge(const wits_navmesh *mesh, uint32_t edge)
{
    const wt_nav_edge *record = &mesh->edges.items[edge];
    uint32_t first =
        mesh->polys.items[record->poly].first_edge; // read either way, so that there is no branch
    return edge + 1 + ((first - edge - 1) & (0u - record->last));
}

static inline uint32_t wt_previous_edge(const wits_navmesh *mesh, uint32_t edge)
{
    const wt_nav_poly *poly = &mesh->polys.items[mesh->edges.items[edge].poly];
    return edge - 1 + (poly->edge_count & (0u - (edge == poly->first_edge)));
}

/// Whether an agent with this mask of areas may cross it.
static inline bool wt_edge_open(const wt_nav_edge *edge, uint32_t areas)
{
    return edge->twin != WT_NONE && (areas >> edge->across_area & 1);
}

/// Its start, in metres.
static inline wits_vec3 wt_edge_point(const wits_navmesh *mesh, uint32_t edge)
{
    const wt_nav_edge *record = &mesh->edges.items[edge];
    return wt_v3((float)(record->x * mesh->unit), record->y, (float)(record->z * mesh->unit));
}

static inline uint32_t wt_poly_component(const wits_navmesh *mesh, uint32_t poly)
{
    return mesh->patches.items[mesh->polys.items[poly].patch].component;
}

/// Any number may be asked about, such as one from a damaged save.
static inline bool wt_poly_exists(const wits_navmesh *mesh, uint32_t poly)
{
    return poly < mesh->polys.count && mesh->polys.items[poly].edge_count > 0;
}

/// Whether a number that was good at `version` still names the same piece of ground.
static inline bool wt_poly_kept(const wits_navmesh *mesh, uint32_t poly, uint64_t version)
{
    return wt_poly_exists(mesh, poly) && mesh->tiles.items[mesh->polys.items[poly].tile].shaped <= version;
}

/// Whether its edges, its neighbours and its off-mesh links are also as they were, with the same numbers.
static inline bool wt_poly_untouched(const wits_navmesh *mesh, uint32_t poly, uint64_t version)
{
    return wt_poly_exists(mesh, poly) && mesh->tiles.items[mesh->polys.items[poly].tile].touched <= version;
}

/// Takes steps of the lattice. Twins work out the same product with the other sign, so no point falls between
/// two polygons.
static inline bool wt_poly_holds(const wits_navmesh *mesh, uint32_t poly, double x, double z)
{
    const wt_nav_edge *edges = mesh->edges.items + mesh->polys.items[poly].first_edge;
    uint32_t count = mesh->polys.items[poly].edge_count;
    double ax = edges[count - 1].x - x, az = edges[count - 1].z - z;
    for (uint32_t e = 0; e < count; e++) {
        double bx = edges[e].x - x, bz = edges[e].z - z;
        if (ax * bz < az * bx)
            return false;
        ax = bx;
        az = bz;
    }
    return true;
}

/// Twice its area from above, in steps of the lattice.
int64_t wt_poly_double_area(const wits_navmesh *mesh, uint32_t poly);

// Tiles

/// The slot of a tile, or WT_NONE.
uint32_t wt_nav_find_tile(const wits_navmesh *mesh, int32_t x, int32_t z);

/// Each enters tiles in `tile_table`, which has room: one new slot, or all of them afresh.
void wt_nav_index_tile(wits_navmesh *mesh, uint32_t slot);
void wt_nav_index_tiles(wits_navmesh *mesh);

/// A tile's square, a hair wider, at every height.
wits_bounds wt_nav_square(const wits_navmesh *mesh, wt_tile_key key);

/// The tiles that a box touches, from above: `for (wt_tile_walk w = wt_tiles_in(..); wt_next_tile(&w);)`.
typedef struct wt_tile_walk {
    uint32_t slot;
    const wits_navmesh *mesh;
    wt_tile_key low, high, next;
    uint32_t scanned; // WT_NONE unless the box is so large that it is quicker to try every slot
} wt_tile_walk;

wt_tile_walk wt_tiles_in(const wits_navmesh *mesh, wits_bounds box);
bool wt_next_tile(wt_tile_walk *walk);
