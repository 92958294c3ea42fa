// The one rule for finding the ground that belongs to a point: the nearest on the point's own side of every
// wall and floor.
//
// Rays against the level decide, where it has the geometry. Without that a navmesh still knows its floors,
// the ground that lay under each hole, and the thin walls that its bake noted.
#include "level/level.h"
#include "mesh/nearest.h"

static const float near_side_reach =
    5; // metres by which ground on the point's side may be further than the nearest
static const float ray_overlap = 0.01f;     // metres: a ray ignores a surface at its very ends
static const float step_tolerance = 0.015f; // metres by which a step that is built to the limit may pass it
static const float longest_stride = 0.25f;  // metres between the probes that follow a floor
static const float deepest_sinking = 1.5f;  // steps
static const float steepest_followed =
    2; // metres of rise in a metre; any more, and a probe may find another storey
static const float shortest_stride = 0.05f;

enum {
    MOST_WALLS = 8,   // a ray that meets more is blocked, whatever they are
    EDGE_LENIENCE = 4 // steps of the lattice by which a point on baked ground may lie outside it
};

/// Whether a candidate is on the point's side.
typedef bool side_test(const wits_navmesh *mesh, wits_vec3 point, wits_vec3 ground);

// High enough to pass over whatever is stepped on.
static float knee_height(const wits_navmesh *mesh)
{
    return wt_min(mesh->def.step + step_tolerance, mesh->def.height / 2);
}

static float stride_of(const wits_navmesh *mesh)
{
    return wt_clamp(mesh->inset / 2, shortest_stride, longest_stride);
}

// The most that ground rises in a metre.
static float steepest_grade(const wits_navmesh *mesh)
{
    double slope = mesh->def.slope * WT_RADIANS;
    return wt_min((float)(wt_sin(slope) / wt_cos(slope)), steepest_followed);
}

// Walls

bool wt_hit_front_face(const wits_level *level, const wits_hit *hit)
{
    const wt_level_object *object = &level->objects.items[(uint32_t)hit->object];
    const uint32_t *corners = object->indices + 3 * (size_t)hit->triangle;
    wits_vec3 a = object->vertices[corners[0]];
    wits_vec3 outward =
        wt_cross3(wt_sub3(object->vertices[corners[1]], a), wt_sub3(object->vertices[corners[2]], a));
    return wt_dot3(outward, hit->normal) > 0;
}

// What the point is inside of is no wall to it: it is the thing to get out of. A ray that leaves a solid
// without having entered it must have started there.
static bool hit_is_wall(const wits_level *level, const wits_hit *hit, wits_vec3 point)
{
    if (hit->obstacle) {
        const wt_obstacle *obstacle = &level->obstacles.items[(uint32_t)hit->obstacle];
        return obstacle->carving && !wt_shape_contains(&obstacle->shape, point);
    }
    const wt_level_object *object = &level->objects.items[(uint32_t)hit->object];
    return wt_triangle_solid(object, hit->triangle) == WT_NONE || wt_hit_front_face(level, hit);
}

// One leg of a line that started at `origin`.
static bool leg_is_clear(const wits_level *level, wits_vec3 origin, wits_vec3 from, wits_vec3 to)
{
    if (!level || wt_distance3(from, to) == 0)
        return true;
    wits_hit hits[MOST_WALLS];
    wits_ray ray = {from, wt_along3(to, wt_unit3(wt_sub3(to, from)), ray_overlap), WITS_HIT_ALL};
    uint32_t count = wt_level_walls(level, ray, hits, MOST_WALLS);
    for (uint32_t i = 0; i < count; i++)
        if (i == MOST_WALLS || hit_is_wall(level, &hits[i], origin))
            return false;
    return true;
}

// The line goes up or down, and level, so that it clears the edge of a desk that the point is on. It needs no
// ray within the ground's headroom.
static bool rays_reach_ground(const wits_navmesh *mesh, wits_vec3 point, wits_vec3 ground)
{
    float knee = knee_height(mesh), level_at = wt_max(point.y + knee / 4, ground.y + knee);
    wits_vec3 start = wt_lift(wt_flat(point), wt_min(point.y + knee, level_at));
    wits_vec3 rise = wt_lift(wt_flat(point), level_at), fall = wt_lift(wt_flat(ground), level_at);
    wits_vec3 head = wt_lift(wt_flat(ground), wt_min(ground.y + 0.9f * mesh->def.height, level_at));
    return leg_is_clear(mesh->level, start, start, rise) && leg_is_clear(mesh->level, start, rise, fall) &&
           leg_is_clear(mesh->level, start, fall, head);
}

// Floors

static bool baked_polygon_holds(const wt_tile *tile, const wt_tile_polygon *polygon, wt_point point)
{
    const wt_tile_corner *corners = tile->corners.items + polygon->first;
    for (uint32_t i = 0, before = polygon->count - 1; i < polygon->count; before = i++) {
        double inside = (double)wt_orient(corners[before].at, corners[i].at, point);
        if (inside < 0 &&
            inside * inside > EDGE_LENIENCE * EDGE_LENIENCE *
                                  (double)wt_point_dot(corners[before].at, corners[i].at, corners[i].at))
            return false;
    }
    return true;
}

static const wt_tile *baked_tile_at(const wits_navmesh *mesh, wits_vec3 point)
{
    wt_tile_key key = wt_tile_at(wt_nav_lattice(mesh), point.x, point.z);
    uint32_t slot = wt_nav_find_tile(mesh, key.x, key.z);
    return slot == WT_NONE ? NULL : mesh->tiles.items[slot].baked;
}

// Each `settle` moves the point onto a floor that is at most `up` above it and `down` below.
static bool settle_on_baked_ground(const wits_navmesh *mesh, wits_vec3 *point, float up, float down)
{
    const wt_tile *tile = baked_tile_at(mesh, *point);
    if (!tile)
        return false;
    wt_lattice lattice = wt_nav_lattice(mesh);
    wt_point local = {wt_round_int(wt_tile_from_world(lattice, tile->key.x, point->x)),
                      wt_round_int(wt_tile_from_world(lattice, tile->key.z, point->z))};
    float low = point->y - down, high = point->y + up;
    for (uint32_t p = 0; p < tile->polygons.count; p++) {
        const wt_tile_polygon *polygon = &tile->polygons.items[p];
        const wt_surface *surface = &tile->surfaces.items[polygon->surface];
        if (surface->low > high || surface->high < low || !baked_polygon_holds(tile, polygon, local))
            continue;
        float y = wt_tile_height(tile, lattice, polygon->surface, (float)local.x, (float)local.z);
        if (y >= low && y <= high) {
            point->y = y;
            return true;
        }
    }
    return false;
}

static bool settle_on_level(const wits_navmesh *mesh, wits_vec3 *point, float up, float down)
{
    wits_hit hit;
    wits_ray ray = {wt_raise(*point, up), wt_raise(*point, -down), WITS_HIT_ALL};
    if (!mesh->level || !wt_level_cast_objects(mesh->level, ray, &hit))
        return false;
    point->y = hit.at.y;
    return true;
}

static bool settle_on_floor(const wits_navmesh *mesh, wits_vec3 *point, float give)
{
    return settle_on_level(mesh, point, give, give) || settle_on_baked_ground(mesh, point, give, give);
}

// Seeing the ground

// Whether a line, seen from above, crosses a wall that stands on the storey of its start.
static bool line_crosses_wall(const wits_navmesh *mesh, wits_vec3 from, wits_vec3 to,
                              const wt_thin_wall *wall)
{
    wt_vec2 start = wt_flat(wt_sub3(from, wall->foot)), line = wt_flat(wt_sub3(to, from));
    float before = wt_cross2(wall->half, start), after = before + wt_cross2(wall->half, line);
    float beside = wt_cross2(line, start);
    return fabsf(from.y - wall->foot.y) < mesh->def.height / 2 && before * after < 0 &&
           fabsf(beside) <= fabsf(wt_cross2(line, wall->half));
}

static bool thin_wall_hides(const wits_navmesh *mesh, wits_vec3 point, wits_vec3 ground)
{
    if (point.y > ground.y + mesh->def.height)
        return false;
    wits_bounds near = wt_bounds_widen((wits_bounds){ground, ground}, near_side_reach);
    for (wt_tile_walk walk = wt_tiles_in(mesh, near); wt_next_tile(&walk);) {
        const wt_thin_walls *walls = mesh->tiles.items[walk.slot].walls;
        for (uint32_t i = 0; i < walls->count; i++)
            if (line_crosses_wall(mesh, ground, point, &walls->items[i]))
                return true;
    }
    return false;
}

static bool ground_is_in_view(const wits_navmesh *mesh, wits_vec3 point, wits_vec3 ground)
{
    wits_vec3 floor = ground;
    bool has_geometry = settle_on_level(mesh, &floor, knee_height(mesh), knee_height(mesh));
    return rays_reach_ground(mesh, point, ground) && (has_geometry || !thin_wall_hides(mesh, point, ground));
}

// Walking out

// The baked ground is the best witness that an agent could have walked there: every wall, fence and ledge
// shows in it as a gap of several strides.
static bool baked_ground_leads_to(const wits_navmesh *mesh, wits_vec3 feet, wits_vec3 ground)
{
    float knee = knee_height(mesh), stride = stride_of(mesh), give = knee + stride * steepest_grade(mesh);
    int32_t strides = wt_floor_int(wt_flat_distance(feet, ground) / stride) + 1;
    wits_vec3 origin = wt_raise(feet, knee), at = feet;
    for (int32_t i = 1; i <= strides; i++) {
        at = wt_lift(wt_flat(wt_mix3(feet, ground, (float)i / (float)strides)), at.y);
        if (!settle_on_baked_ground(mesh, &at, give, give))
            return false;
    }
    wits_vec3 waist =
        wt_v3(0, mesh->def.height / 2, 0); // there may be a door, or a wall that is not yet baked
    return fabsf(at.y - ground.y) <= knee &&
           leg_is_clear(mesh->level, origin, wt_add3(feet, waist), wt_add3(ground, waist));
}

// At the knee and at the waist, for a low wall and for a rail.
static bool stride_is_clear(const wits_navmesh *mesh, wits_vec3 feet, wits_vec3 from, wits_vec3 to)
{
    float knee = knee_height(mesh), waist = mesh->def.height / 2;
    wits_vec3 origin = wt_raise(feet, knee);
    return leg_is_clear(mesh->level, origin, wt_raise(from, knee), wt_raise(to, knee)) &&
           leg_is_clear(mesh->level, origin, wt_raise(from, waist), wt_raise(to, waist));
}

static bool floor_is_level(const wits_navmesh *mesh, wits_vec3 feet, wits_vec3 ground)
{
    float give = knee_height(mesh) / 2;
    wits_vec3 middle = wt_mix3(feet, ground, 0.5f);
    return fabsf(ground.y - feet.y) <= give && settle_on_level(mesh, &ground, give, give) &&
           settle_on_level(mesh, &middle, give, give);
}

// The floor nearest in height to the point. The thing that has landed there has a top and a bottom too.
static bool probe_for_floor(const wits_navmesh *mesh, wits_vec3 point, float give, wits_hit *floor)
{
    wits_hit hits[MOST_WALLS];
    wits_ray ray = {wt_raise(point, give), wt_raise(point, -give), WITS_HIT_ALL};
    uint32_t count = wt_min_uint(wt_level_walls(mesh->level, ray, hits, MOST_WALLS), MOST_WALLS);
    floor->hit = 0;
    for (uint32_t i = 0; i < count; i++)
        if (hits[i].object && hit_is_wall(mesh->level, &hits[i], point) &&
            (!floor->hit || fabsf(hits[i].at.y - point.y) < fabsf(floor->at.y - point.y)))
            *floor = hits[i];
    return floor->hit;
}

// Follows the level's floor in strides. One probe may miss, as through a grating.
static bool floor_leads_to(const wits_navmesh *mesh, wits_vec3 feet, wits_vec3 ground)
{
    if (floor_is_level(mesh, feet, ground))
        return stride_is_clear(mesh, feet, feet, ground);
    float knee = knee_height(mesh), stride = stride_of(mesh), give = knee + 2 * stride * steepest_grade(mesh);
    int32_t strides = wt_floor_int(wt_flat_distance(feet, ground) / stride) + 1, last = 0;
    wits_vec3 at = feet;
    for (int32_t i = 1; i <= strides; i++) {
        wits_vec3 next = wt_lift(wt_flat(wt_mix3(feet, ground, (float)i / (float)strides)), at.y);
        wits_hit hit;
        if (!probe_for_floor(mesh, next, give, &hit)) {
            if (i > last + 1)
                return false;
            continue;
        }
        float grade =
            wt_min(wt_length2(wt_flat(hit.normal)) / wt_max(hit.normal.y, FLT_EPSILON), steepest_grade(mesh));
        if (fabsf(hit.at.y - at.y) > knee + (float)(i - last) * stride * grade ||
            !stride_is_clear(mesh, feet, at, hit.at))
            return false;
        at = hit.at;
        last = i;
    }
    return last > 0 && fabsf(at.y - ground.y) <= knee && stride_is_clear(mesh, feet, at, ground);
}

// The rule

typedef struct side_rule {
    side_test *test;
    uint32_t batches;     // of WT_NEAREST_BATCH candidates, nearest first
    float work_per_metre; // to a candidate, in the scheduler's units
} side_rule;

static const side_rule by_sight = {ground_is_in_view, 2, 0};
static const side_rule over_baked_ground = {baked_ground_leads_to, 4, 100};
static const side_rule over_floor = {floor_leads_to, 4, 250};

static bool nearest_on_side(wt_nearest_query query, side_rule rule, wt_ground_search *search, wt_place *place)
{
    wt_place candidates[WT_NEAREST_BATCH];
    uint32_t count = WT_NEAREST_BATCH;
    for (uint32_t batch = 0; batch < rule.batches && count == WT_NEAREST_BATCH && !search->paused; batch++) {
        count = wt_nav_next_nearest(&query, candidates);
        for (uint32_t i = 0; i < count; i++) {
            if (search->listed++ < search->tried)
                continue;
            search->paused = search->work > search->limit;
            if (search->paused)
                return false;
            search->work +=
                (uint64_t)(rule.work_per_metre * (1 + wt_flat_distance(query.point, candidates[i].at)));
            if (rule.test(query.mesh, query.point, candidates[i].at)) {
                *place = candidates[i];
                return true;
            }
            search->tried++;
        }
    }
    return false;
}

static bool walk_out(const wits_navmesh *mesh, wits_vec3 feet, float range, uint32_t areas,
                     wt_ground_search *search, wt_place *place)
{
    wt_nearest_query query = wt_nearest_query_of(mesh, feet, range, areas);
    query.grade = steepest_grade(mesh);
    wits_vec3 under = feet;
    bool in_hole = settle_on_baked_ground(mesh, &under, wt_storey_slack(mesh), wt_storey_slack(mesh));
    return (in_hole && nearest_on_side(query, over_baked_ground, search, place)) ||
           (mesh->level && nearest_on_side(query, over_floor, search, place));
}

// The bake has kept this much room clear round all ground.
static bool point_is_in_clearance(const wits_navmesh *mesh, wits_vec3 point, wits_vec3 ground)
{
    float rise = point.y - ground.y;
    return rise >= -wt_storey_slack(mesh) && rise < mesh->def.height &&
           wt_flat_distance(point, ground) <= 0.9f * mesh->inset + (float)mesh->unit;
}

// Heights that are typed in are often a little low.
static bool point_has_sunk(const wits_navmesh *mesh, wits_vec3 point, wits_vec3 ground)
{
    return wt_flat_distance(point, ground) == 0 && ground.y > point.y &&
           ground.y - point.y <= deepest_sinking * wt_storey_slack(mesh);
}

// A point in the headroom of a floor belongs to that floor, though the storey above be nearer.
static bool find_storey_below(const wits_navmesh *mesh, wits_vec3 point, float range, uint32_t areas,
                              float upper_y, wt_place *place)
{
    wt_nearest_query query = wt_nearest_query_of(mesh, point, wt_min(range, mesh->def.height), areas);
    query.ceiling = point.y;
    query.with_walls = false;
    if (wt_nav_one_nearest(&query, place))
        return true;
    float margin = 2 * mesh->inset; // the point may be in the strip along a wall, which has no ground
    query = wt_nearest_query_of(mesh, point, wt_min(range, mesh->def.height + margin), areas);
    query.ceiling = wt_min(point.y + wt_storey_slack(mesh), upper_y - mesh->def.height);
    return wt_nav_one_nearest(&query, place) && point.y - place->at.y < mesh->def.height &&
           wt_flat_distance(point, place->at) <= margin;
}

bool wt_nav_find_ground(const wits_navmesh *mesh, wits_vec3 point, float range, uint32_t areas,
                        bool prefer_below, wt_place *place)
{
    if (!wt_nav_nearest(mesh, point, range, areas, prefer_below, place))
        return false;
    if (point_is_in_clearance(mesh, point, place->at))
        return true;
    float slack = wt_storey_slack(mesh), far = wt_distance3(point, place->at) + near_side_reach;
    wt_ground_search whole = {.limit = UINT64_MAX};
    wits_vec3 feet = point;
    if (mesh->holes.count > 0 && settle_on_baked_ground(mesh, &feet, slack, mesh->def.height) &&
        walk_out(mesh, feet, far, areas, &whole, place))
        return true;
    wt_place below;
    if (place->at.y > point.y + slack && find_storey_below(mesh, point, range, areas, place->at.y, &below) &&
        ground_is_in_view(mesh, point, below.at)) {
        *place = below;
    } else if (!point_has_sunk(mesh, point, place->at) && !ground_is_in_view(mesh, point, place->at)) {
        wt_nearest_query query = wt_nearest_query_of(mesh, point, far, areas);
        query.ceiling = prefer_below && place->at.y <= point.y + slack ? point.y + slack : FLT_MAX;
        nearest_on_side(query, by_sight, &whole, place); // or the nearest stands
    }
    return true;
}

// Terrain may have been dug away under the feet, or raised over them.
static bool settle_on_new_floor(const wits_navmesh *mesh, wits_vec3 *feet, float range)
{
    range = wt_min(range, WT_MAX_COORDINATE);
    return settle_on_level(mesh, feet, 0, range) || settle_on_level(mesh, feet, 0, -range);
}

bool wt_nav_find_footing(const wits_navmesh *mesh, wits_vec3 feet, wt_place *place)
{
    float slack = wt_storey_slack(mesh);
    return wt_nav_nearest(mesh, feet, mesh->inset + slack, WITS_ALL_AREAS, false, place) &&
           fabsf(place->at.y - feet.y) <= slack && point_is_in_clearance(mesh, feet, place->at) &&
           (wt_flat_distance(feet, place->at) <= mesh->unit || ground_is_in_view(mesh, feet, place->at));
}

bool wt_nav_find_exit(const wits_navmesh *mesh, wits_vec3 feet, float range, wt_ground_search *search,
                      wt_place *place)
{
    if (wt_nav_find_footing(mesh, feet, place))
        return true;
    const wt_tile *tile = baked_tile_at(mesh, feet);
    if (!tile || tile->polygons.count == 0) // it waits where it is for its tile to be loaded
        return false;
    return (settle_on_floor(mesh, &feet, wt_storey_slack(mesh)) || settle_on_new_floor(mesh, &feet, range)) &&
           walk_out(mesh, feet, range, WITS_ALL_AREAS, search, place);
}

wits_status wt_nav_locate(const wits_navmesh *mesh, const wt_filter *filter, wits_vec3 point,
                          const char *name, wt_place *place, wits_error *error)
{
    WT_TRY(wt_check_point(point, name, error));
    if (wt_nav_find_ground(mesh, point, filter->snap, filter->areas, filter->prefer_below, place))
        return WITS_OK;
    return wt_fail(error, WITS_NOT_FOUND, "%s (%g, %g, %g) has no ground%s within %g m", name, point.x,
                   point.y, point.z, mesh->ground_areas & ~filter->areas ? " of an allowed area" : "",
                   filter->snap);
}
