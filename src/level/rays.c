// Rays against a level's objects and obstacles.
#include "base/lanes.h"
#include "base/sort.h"
#include "geometry/ray_walk.h"
#include "level/internal.h"

#define CROSSINGS_AT_ONCE 32 // a ray with more is walked again for the rest

// Surfaces this close along a ray are one surface, in metres.
#define SAME_SURFACE 0.001f

typedef struct ray_crossing {
    float share;
    uint32_t slot;
    uint32_t rank; // see rank_in_ties; WT_NONE for an obstacle
    uint32_t lane; // of the triangle, counted through all the object's packs
} ray_crossing;

// The nearest crossings that come after a given one, in order.
typedef struct ray_crossings {
    ray_crossing *items;
    uint32_t count, capacity;
    ray_crossing after;
    float limit;     // nothing further along can get in
    bool fixed_only; // it passes through platforms
} ray_crossings;

WT_INLINE bool crossing_before(ray_crossing a, ray_crossing b)
{
    if (a.share != b.share)
        return a.share < b.share;
    return a.slot != b.slot ? a.slot < b.slot : a.rank < b.rank;
}

WT_INLINE void offer_crossing(ray_crossings *found, ray_crossing crossing)
{
    bool full = found->count == found->capacity;
    if (!crossing_before(found->after, crossing) ||
        (full && !crossing_before(crossing, found->items[found->count - 1])))
        return;
    uint32_t place = full ? found->count - 1 : found->count++;
    for (; place > 0 && crossing_before(crossing, found->items[place - 1]); place--)
        found->items[place] = found->items[place - 1];
    found->items[place] = crossing;
    if (found->count == found->capacity)
        found->limit = found->items[found->count - 1].share;
}

// Rays from one point to points above each other, as from an eye to a body. They walk the trees as one.
typedef struct ray_packet {
    wt_ray_span spans[WT_PACKET_RAYS];
    float low, high; // the least and the greatest rise, with room for rounding
    uint32_t dimmed; // a bit for each ray that has crossed something that can be seen through
} ray_packet;

// What orders an object's triangles where a ray meets several at once. A grid's numbers depend on the order
// of its edits, so its triangles go by their corners.
static uint32_t rank_in_ties(const wt_mesh_tree *tree, uint32_t pack, uint32_t lane)
{
    const wt_triangle_pack *triangles = &tree->packs.items[pack];
    if (!tree->editable)
        return triangles->triangles[lane];
    wits_vec3 corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = wt_add3(wt_pack_corner(triangles, lane, i), wt_v3(0, 0, 0)); // no negative zero
    return (uint32_t)(wt_scramble(wt_hash_bytes(0, corners, sizeof corners)) >> 33);
}

WT_INLINE bool material_is_opaque(const wits_level *level, uint32_t material)
{
    return level->materials.items[material].def.sight == 0;
}

WT_INLINE bool any_opaque_triangle(const wits_level *level, const wt_level_object *object, uint32_t pack,
                                   uint32_t lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        uint32_t triangle = object->tree->packs.items[pack].triangles[wt_lowest_bit(lanes)];
        if (material_is_opaque(level, wt_triangle_material(object, triangle)))
            return true;
    }
    return false;
}

#define WT_KERNEL_FILE "level/rays.inl"
#include "base/each_backend.inl"

static uint32_t find_crossings(const wits_level *level, const wits_ray *ray, ray_crossing after,
                               ray_crossing *items, uint32_t capacity)
{
    ray_crossings found = {items, 0, capacity, after, 1, false};
    if (level->obstacle_pool.alive)
        WT_DISPATCH(level->env, cross_obstacles)(level, ray, &found, NULL);
    WT_DISPATCH(level->env, cross_objects)(level, ray, &found);
    return found.count;
}

static bool ray_is_blocked(const wits_level *level, const wits_ray *ray, bool *dimmed)
{
    return WT_DISPATCH(level->env, objects_block)(level, ray, dimmed) ||
           (level->obstacle_pool.alive && WT_DISPATCH(level->env, cross_obstacles)(level, ray, NULL, dimmed));
}

bool wt_level_blocked(const wits_level *level, wits_ray ray)
{
    return ray_is_blocked(level, &ray, NULL);
}

static uint32_t crossed_triangle(const wits_level *level, ray_crossing crossing)
{
    const wt_mesh_tree *tree = level->objects.items[crossing.slot].tree;
    return tree->packs.items[crossing.lane / WT_LANES].triangles[crossing.lane % WT_LANES];
}

// Along (b - a) x (c - a), and not of unit length.
static wits_vec3 crossed_face(const wits_level *level, ray_crossing crossing)
{
    const wt_triangle_pack *pack =
        &level->objects.items[crossing.slot].tree->packs.items[crossing.lane / WT_LANES];
    uint32_t lane = crossing.lane % WT_LANES;
    wits_vec3 a = wt_pack_corner(pack, lane, 0);
    return wt_cross3(wt_sub3(wt_pack_corner(pack, lane, 1), a), wt_sub3(wt_pack_corner(pack, lane, 2), a));
}

static uint32_t crossed_material(const wits_level *level, ray_crossing crossing)
{
    if (crossing.rank == WT_NONE)
        return level->obstacles.items[crossing.slot].material;
    return wt_triangle_material(&level->objects.items[crossing.slot], crossed_triangle(level, crossing));
}

static wits_hit describe_crossing(const wits_level *level, const wits_ray *ray, ray_crossing crossing)
{
    wits_vec3 travel = wt_sub3(ray->to, ray->from);
    wits_hit hit = {.at = wt_along3(ray->from, travel, crossing.share),
                    .distance = wt_length3(travel) * crossing.share,
                    .material = crossed_material(level, crossing),
                    .hit = 1};
    if (crossing.rank == WT_NONE) {
        hit.obstacle = wt_pool_handle(&level->obstacle_pool, crossing.slot);
        wt_shape_cast(&level->obstacles.items[crossing.slot].shape, ray->from, ray->to, &crossing.share,
                      &hit.normal);
        return hit;
    }
    hit.object = wt_pool_handle(&level->object_pool, crossing.slot);
    hit.triangle = crossed_triangle(level, crossing);
    wits_vec3 normal = wt_unit3(crossed_face(level, crossing));
    if (wt_dot3(normal, normal) == 0) // a sliver
        normal = wt_unit3(travel);
    hit.normal = wt_dot3(normal, travel) > 0 ? wt_sub3(wt_v3(0, 0, 0), normal) : normal;
    return hit;
}

bool wt_level_cast(const wits_level *level, wits_ray ray, wits_hit *hit)
{
    ray_crossing nearest;
    bool found = find_crossings(level, &ray, (ray_crossing){.share = -1}, &nearest, 1) > 0;
    *hit = found ? describe_crossing(level, &ray, nearest) : (wits_hit){0};
    return found;
}

bool wt_level_cast_objects(const wits_level *level, wits_ray ray, wits_hit *hit)
{
    ray_crossing nearest;
    ray_crossings found = {&nearest, 0, 1, {.share = -1}, 1, true};
    WT_DISPATCH(level->env, cross_objects)(level, &ray, &found);
    *hit = found.count > 0 ? describe_crossing(level, &ray, nearest) : (wits_hit){0};
    return found.count > 0;
}

// A solid that a ray has met.
typedef struct wall_passage {
    uint32_t slot, solid;
    float left_at; // as a share; negative while the ray is inside
} wall_passage;

// Turns crossings into walls. A ray through an edge crosses two triangles at once, a sheet may have two
// faces, and a solid is crossed on the way in and on the way out: each of those is one wall.
typedef struct wall_walk {
    const wits_level *level;
    wits_ray ray;
    float same;       // SAME_SURFACE as a share
    float last_sheet; // where the last one was crossed
    ray_crossing crossings[CROSSINGS_AT_ONCE];
    uint32_t next, count;
    wall_passage passages[CROSSINGS_AT_ONCE];
    uint32_t passage_count;
} wall_walk;

static void begin_wall_walk(wall_walk *walk, const wits_level *level, wits_ray ray)
{
    walk->level = level;
    walk->ray = ray;
    walk->same = SAME_SURFACE / wt_max(wt_distance3(ray.from, ray.to), SAME_SURFACE);
    walk->last_sheet = -1;
    walk->next = walk->passage_count = 0;
    walk->count =
        find_crossings(level, &ray, (ray_crossing){.share = -1}, walk->crossings, CROSSINGS_AT_ONCE);
}

static bool begins_passage(wall_walk *walk, ray_crossing crossing, uint32_t solid)
{
    bool entering = wt_dot3(crossed_face(walk->level, crossing), wt_sub3(walk->ray.to, walk->ray.from)) < 0;
    wall_passage met = {crossing.slot, solid, entering ? -1 : crossing.share};
    uint32_t place = walk->passage_count;
    for (uint32_t i = 0; i < walk->passage_count; i++) {
        wall_passage *known = &walk->passages[i];
        if (known->left_at >= 0 && crossing.share - known->left_at > walk->same) {
            place = i; // over, so its place is free
        } else if (known->slot == met.slot && known->solid == solid) {
            *known = met;
            return false;
        }
    }
    place = wt_min_uint(place, CROSSINGS_AT_ONCE - 1);
    walk->passage_count = wt_max_uint(walk->passage_count, place + 1);
    walk->passages[place] = met;
    return true;
}

static bool begins_wall(wall_walk *walk, ray_crossing crossing)
{
    if (crossing.rank == WT_NONE)
        return true;
    // A sound made on the floor does not pass through it.
    if (crossing.share < walk->same || crossing.share > 1 - walk->same)
        return false;
    uint32_t solid = wt_triangle_solid(&walk->level->objects.items[crossing.slot],
                                       crossed_triangle(walk->level, crossing));
    if (solid != WT_NONE)
        return begins_passage(walk, crossing, solid);
    bool apart = crossing.share - walk->last_sheet > walk->same;
    walk->last_sheet = crossing.share;
    return apart;
}

static bool next_ray_wall(wall_walk *walk, ray_crossing *wall)
{
    while (walk->next < walk->count) {
        *wall = walk->crossings[walk->next++];
        if (walk->next == CROSSINGS_AT_ONCE) {
            walk->count = find_crossings(walk->level, &walk->ray, *wall, walk->crossings, CROSSINGS_AT_ONCE);
            walk->next = 0;
        }
        if (begins_wall(walk, *wall))
            return true;
    }
    return false;
}

uint32_t wt_level_walls(const wits_level *level, wits_ray ray, wits_hit *walls, uint32_t capacity)
{
    wall_walk walk;
    begin_wall_walk(&walk, level, ray);
    uint32_t count = 0;
    for (ray_crossing wall; next_ray_wall(&walk, &wall); count++) {
        if (count < capacity)
            walls[count] = describe_crossing(level, &ray, wall);
    }
    return count;
}

float wt_level_penetration(const wits_level *level, wits_ray ray, wits_sound_kind kind, float least)
{
    wall_walk walk;
    begin_wall_walk(&walk, level, ray);
    float share = 1;
    for (ray_crossing wall; share >= least && share > 0 && next_ray_wall(&walk, &wall);)
        share *= level->materials.items[crossed_material(level, wall)].penetration[kind];
    return share < least ? 0 : share;
}

// For a ray that nothing opaque blocks.
static float transparency_of_walls(const wits_level *level, wits_ray ray)
{
    wall_walk walk;
    begin_wall_walk(&walk, level, ray);
    float share = 1;
    for (ray_crossing wall; next_ray_wall(&walk, &wall);)
        share *= level->materials.items[crossed_material(level, wall)].def.sight;
    return share;
}

float wt_level_transparency(const wits_level *level, wits_ray ray)
{
    bool dimmed = false;
    return ray_is_blocked(level, &ray, &dimmed) ? 0 : dimmed ? transparency_of_walls(level, ray) : 1;
}

void wt_level_packet_transparency(const wits_level *level, const wits_ray rays[WT_PACKET_RAYS],
                                  float shares[WT_PACKET_RAYS])
{
    ray_packet packet;
    float low = FLT_MAX, high = -FLT_MAX;
    wt_ray_span first = wt_ray_span_of(rays[0].from, rays[0].to);
    for (uint32_t i = 0; i < WT_PACKET_RAYS; i++) {
        packet.spans[i] = first;
        wt_ray_span_set(&packet.spans[i], 1, rays[i].from.y, rays[i].to.y);
        low = wt_min(low, packet.spans[i].travel[1]);
        high = wt_max(high, packet.spans[i].travel[1]);
    }
    packet.low = low - fabsf(low) * 16 * FLT_EPSILON;
    packet.high = high + fabsf(high) * 16 * FLT_EPSILON;
    packet.dimmed = 0;
    uint32_t clear =
        WT_DISPATCH(level->env, packet_past_objects)(level, &packet, rays->mask, (1u << WT_PACKET_RAYS) - 1);
    if (level->obstacle_pool.alive)
        clear = WT_DISPATCH(level->env, packet_past_obstacles)(level, &packet, rays, clear);
    for (uint32_t i = 0; i < WT_PACKET_RAYS; i++)
        shares[i] = (clear & packet.dimmed) >> i & 1 ? transparency_of_walls(level, rays[i])
                                                     : (float)(clear >> i & 1);
}
