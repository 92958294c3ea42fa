// Queries by polygon, for the parts above. They read the navmesh alone, so any number of threads may run
// them, each with its own scratch. Points must be finite, and polygons must exist. `areas` is a mask: the
// edge of an area outside it is a wall, but one may start in such an area and leave it.
#pragma once

#include "mesh/mesh.h"

/// A point of the ground, and its polygon. Rounding to floats may leave it a hair outside, which every query
/// allows for.
typedef struct wt_place {
    wits_vec3 at;
    uint32_t poly;
} wt_place;

/// A wits_filter that has been checked, with the navmesh's costs filled in.
typedef struct wt_filter {
    uint32_t areas;
    float snap;
    bool prefer_below;
    float climb_cost;
    float costs[WITS_MAX_AREAS];
} wt_filter;

/// `given` may be null.
wits_status wt_filter_take(const wits_navmesh *mesh, const wits_filter *given, wt_filter *filter,
                           wits_error *error);

static inline float wt_offmesh_cost(const wt_offmesh_link *offmesh, const float *costs)
{
    return offmesh->cost < 0 ? costs[offmesh->area] : offmesh->cost;
}

/// Start it as `{.env = env}`. It grows to the largest query so far, and then allocates nothing. If memory
/// runs out, a query gives what it had found and sets `failed`, which its owner reads and clears.
typedef struct wt_nav_scratch {
    wt_env *env;
    bool failed;
    wt_indices found;      // the polygons of the last flood, the first one first
    wt_indices table;      // a hash set of those
    wt_keys walls;         // nearest first: wt_key(distance, edge)
    wt_keys reached;       // a bit for each component
    wt_indices components; // the components that have their bit set
} wt_nav_scratch;

void wt_nav_scratch_free(wt_nav_scratch *scratch);

// Finding the ground

/// The ground that a goal, a spawn or any other point from outside belongs to: the nearest that is not beyond
/// a wall or a floor, which may lie a few metres beyond `range`. Only if there is none on the point's side is
/// it the nearest of all. False if there is no ground at all within `range`, which may be FLT_MAX.
bool wt_nav_find_ground(const wits_navmesh *mesh, wits_vec3 point, float range, uint32_t areas,
                        bool prefer_below, wt_place *place);
/// A search among candidates that pauses once it has done so much work, in the scheduler's units.
typedef struct wt_ground_search {
    uint32_t
        tried; // candidates that have failed: 0 at first, and all that is kept from one slice to the next
    uint64_t limit;
    uint64_t work;
    uint32_t listed; // candidates in this slice, with those that it skipped
    bool paused;
} wt_ground_search;

/// wt_nav_find_ground for an agent whose ground has been taken from under its feet: the nearest that it can
/// walk to in a straight line, through whatever it is now inside of. Where its floor has gone too, it starts
/// from the surface straight below, or else above. It never gives ground beyond a wall.
bool wt_nav_find_exit(const wits_navmesh *mesh, wits_vec3 feet, float range, wt_ground_search *search,
                      wt_place *place);
/// Its first and cheap part: the ground that is still under the feet, or within a radius of them.
bool wt_nav_find_footing(const wits_navmesh *mesh, wits_vec3 feet, wt_place *place);
/// wt_nav_find_ground by a filter, failing with WITS_NOT_FOUND and a message that calls the point `name`. It
/// also checks the point.
wits_status wt_nav_locate(const wits_navmesh *mesh, const wt_filter *filter, wits_vec3 point,
                          const char *name, wt_place *place, wits_error *error);

/// The nearest ground within `range`, whatever lies between: for points that are known to be on it or just
/// off. Ground straight above or below is met vertically, so on a slope the point keeps its x and z.
bool wt_nav_nearest(const wits_navmesh *mesh, wits_vec3 point, float range, uint32_t areas, bool prefer_below,
                    wt_place *place);
/// The nearest ground straight above or below the point.
bool wt_nav_floor(const wits_navmesh *mesh, const wt_filter *filter, wits_vec3 point, wt_place *place);
/// The height of a polygon's ground at a point in it or just outside.
float wt_nav_height(const wits_navmesh *mesh, uint32_t poly, wt_vec2 point);
/// The point of a polygon nearest from above, with its height.
wits_vec3 wt_nav_clamp(const wits_navmesh *mesh, uint32_t poly, wt_vec2 point);

/// Whether a ray that hit an object met the side that its triangle faces.
bool wt_hit_front_face(const wits_level *level, const wits_hit *hit);

/// Whether a hole takes the ground at a point, and whose it is.
bool wt_nav_hole_at(const wits_navmesh *mesh, wits_vec3 point, wits_obstacle *obstacle);

// Moving

typedef struct wt_nav_move {
    wt_place end;     // with its height
    uint32_t wall;    // the edge that was met (the last, for a slide), or WT_NONE
    float share;      // of the way that was gone before any wall
    uint32_t crossed; // polygons, for counted work
} wt_nav_move;

/// Walks straight until `to` or a wall. Grazing a corner or running along a wall does not stop it. Returns
/// whether it got there.
bool wt_nav_walk(const wits_navmesh *mesh, wt_place from, wt_vec2 to, uint32_t areas, wt_nav_move *move);
/// The same for those who need the wall or the place from above: the height of the end means nothing.
bool wt_nav_walk_flat(const wits_navmesh *mesh, wt_place from, wt_vec2 to, uint32_t areas, wt_nav_move *move);
/// The same when only the answer matters: it finds no height. `poly` gets where it ended, and may be null.
bool wt_nav_sees(const wits_navmesh *mesh, wt_place from, wt_vec2 to, uint32_t areas, uint32_t *poly);
/// The straight-line test: whether one can walk straight to `to`, which may touch a wall, and arrive on its
/// storey. `move` may be null.
bool wt_nav_line_clear(const wits_navmesh *mesh, wt_place from, wits_vec3 to, uint32_t areas,
                       wt_nav_move *move);
/// Walks, and spends what is left of the move along the walls that it meets. It never leaves the ground, and
/// never goes further than the distance to `to`. Returns whether it met no wall.
bool wt_nav_slide(const wits_navmesh *mesh, wt_place from, wt_vec2 to, uint32_t areas, wt_nav_move *move);
/// Of unit length, and into the edge's polygon.
wt_vec2 wt_nav_wall_normal(const wits_navmesh *mesh, uint32_t edge);

// Looking round. Each covers the polygons that can be walked to without leaving the circle, and leaves them
// in `scratch->found`.

void wt_nav_flood(const wits_navmesh *mesh, wt_nav_scratch *scratch, wt_place center, float radius,
                  uint32_t areas);
/// Fills `scratch->walls` with the walls that touch the circle, and returns their count.
uint32_t wt_nav_walls(const wits_navmesh *mesh, wt_nav_scratch *scratch, wt_place center, float radius,
                      uint32_t areas);
/// A uniform point within the circle. It is the centre if there is no other.
wt_place wt_nav_random_near(const wits_navmesh *mesh, wt_nav_scratch *scratch, wt_place center, float radius,
                            uint32_t areas, wits_random *random);
/// A uniform point anywhere. False if there is no ground.
bool wt_nav_random(const wits_navmesh *mesh, uint32_t areas, wits_random *random, wt_place *place);

// Islands

/// Whether a path exists, by links too. Within one component it is a comparison. After a false answer the
/// scratch is as wt_nav_reach leaves it.
bool wt_nav_reachable(const wits_navmesh *mesh, wt_nav_scratch *scratch, uint32_t from_poly, uint32_t to_poly,
                      uint32_t areas);
/// Marks every component that can be reached, for the two calls below.
void wt_nav_reach(const wits_navmesh *mesh, wt_nav_scratch *scratch, uint32_t from_poly, uint32_t areas);

static inline bool wt_nav_component_reached(const wt_nav_scratch *scratch, uint32_t component)
{
    return component / 64 < scratch->reached.count &&
           (scratch->reached.items[component / 64] >> component % 64 & 1);
}

static inline bool wt_nav_reached(const wits_navmesh *mesh, const wt_nav_scratch *scratch, uint32_t poly)
{
    return wt_nav_component_reached(scratch, wt_poly_component(mesh, poly));
}

/// The marked ground nearest to a point, at any distance: where a partial path ends. False only if the
/// scratch failed.
bool wt_nav_nearest_reached(const wits_navmesh *mesh, const wt_nav_scratch *scratch, wits_vec3 point,
                            wt_place *place);
