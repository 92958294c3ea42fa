// Steering round what will not make room: obstacles that cut no hole, and bodies that stand firm.
#include "crowd/walker.h"

#define OBSTACLE_HORIZON 2.0f    // s
#define OBSTACLE_SIGHT 6.0f      // m beyond what the obstacle covers in that time
#define OBSTACLE_MAX_SPEED 50.0f // m/s: faster than this, it has been put there and has not moved
#define OBSTACLE_STILL 0.2f      // m/s
#define OBSTACLE_UNDERFOOT 0.1f  // m: one whose top is lower than this is stood on, as a lift is
#define OBSTACLE_HOLE_LAG                                                                                    \
    1.0f // m by which a hole's rim may lie further out than the navmesh's radius, as it trails its obstacle
#define OBSTACLE_KEPT_SPEED 0.7f   // of the speed that it wants, the least at which it goes round
#define OBSTACLE_SIDE_LOYALTY 0.7f // the weight of its present velocity in the choice of a side
#define OBSTACLE_BERTH_SHARE 0.9f  // of the gap: the berth is less, so that there are tangents

// In sizes
#define OBSTACLE_BLOCKING 2.0f     // one that is still and this near is in the way
#define OBSTACLE_ESCAPE_RANGE 4.0f // from one that moves and is this near, an agent has right of way
#define OBSTACLE_STILL_BERTH 0.3f
#define OBSTACLE_MOVING_BERTH 0.8f
#define OBSTACLE_PROBE 6.0f // the furthest that it looks for ground on each side
#define OBSTACLE_JUMP_SIGHT 3.0f

/// The gap between a body and the obstacle, which is negative inside, and the direction to it.
static float gap_to_obstacle(wt_vec2 at, float radius, const wt_dynamic_obstacle *obstacle, wt_vec2 *toward)
{
    wt_vec2 nearest = wt_v2(0, 0);
    float least = FLT_MAX;
    bool inside = obstacle->count > 2;
    for (uint32_t i = 0; i < obstacle->count; i++) {
        wt_vec2 a = obstacle->outline[i], b = obstacle->outline[i + 1 < obstacle->count ? i + 1 : 0];
        wt_vec2 offset = wt_sub2(wt_mix2(a, b, wt_nearest_on_segment2(at, a, b)), at);
        inside &= wt_cross2(wt_sub2(b, a), wt_sub2(at, a)) > 0;
        if (wt_dot2(offset, offset) < least) {
            least = wt_dot2(offset, offset);
            nearest = offset;
        }
    }
    *toward = least > 1e-12f ? wt_scale2(wt_unit2(nearest), inside ? -1 : 1) : wt_v2(1, 0);
    return (inside ? -sqrtf(least) : sqrtf(least)) - obstacle->radius - radius;
}

/// A sleeper has nothing to do with an obstacle that is still and does not touch it.
static bool obstacle_concerns(wt_crowd *crowd, uint32_t slot, const wt_dynamic_obstacle *obstacle)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_vec2 toward;
    if (agent->avoidance == WITS_AVOIDANCE_NONE)
        return false;
    if (!(crowd->rest[slot] & WT_REST_ASLEEP))
        return true;
    if (wt_is_zero2(obstacle->velocity) &&
        gap_to_obstacle(wt_flat(agent->at), crowd->views[slot].radius, obstacle, &toward) > -WT_ON_POINT)
        return false;
    wt_agent_wake(crowd, slot);
    return true;
}

/// Tells the agents near `box` of it.
static bool note_obstacle(wt_crowd *crowd, const wt_dynamic_obstacle *obstacle, wits_bounds box, float sight)
{
    if (!wt_array_push(crowd->env, &crowd->obstacles, *obstacle))
        return false;
    wt_vec2 sweep = wt_scale2(obstacle->velocity, OBSTACLE_HORIZON / 2);
    wt_vec2 center = wt_add2(wt_flat(wt_mix3(box.min, box.max, 0.5f)), sweep);
    float range = wt_flat_distance(box.min, box.max) / 2 + wt_length2(sweep) + sight;
    const wt_grid *grid = &crowd->grid;
    const float *tops = crowd->lanes.tops, *radii = crowd->lanes.radii;
    for (wt_grid_walk walk = wt_bodies_near(crowd, center, range + crowd->largest_radius);
         wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t slot = grid->ids[i];
            if (box.max.y < grid->y[i] + OBSTACLE_UNDERFOOT || box.min.y > tops[i] ||
                wt_distance2(wt_v2(grid->x[i], grid->z[i]), center) > range + radii[i] ||
                !obstacle_concerns(crowd, slot, obstacle))
                continue;
            wt_obstacle_note note = {crowd->obstacles.count - 1, crowd->first_notes[slot]};
            if (!wt_array_push(crowd->env, &crowd->notes, note))
                return false;
            crowd->first_notes[slot] = crowd->notes.count;
        }
    return true;
}

static bool note_level_obstacle(wt_crowd *crowd, const wt_obstacle *placed)
{
    wt_dynamic_obstacle obstacle = {
        .radius = placed->shape.radius, .velocity = wt_flat(placed->velocity), .carves = placed->carving};
    obstacle.count = wt_shape_outline(&placed->shape, obstacle.outline);
    if (wt_length2(obstacle.velocity) > OBSTACLE_MAX_SPEED)
        obstacle.velocity = wt_v2(0, 0);
    return note_obstacle(crowd, &obstacle, wt_shape_bounds(&placed->shape), OBSTACLE_SIGHT);
}

static bool note_platform(wt_crowd *crowd, uint32_t berth)
{
    wt_dynamic_obstacle obstacle;
    wits_bounds box;
    if (!wt_deck_as_obstacle(crowd->decks, berth, &obstacle, &box))
        return true;
    if (wt_length2(obstacle.velocity) > OBSTACLE_MAX_SPEED)
        obstacle.velocity = wt_v2(0, 0);
    return note_obstacle(crowd, &obstacle, box, OBSTACLE_SIGHT);
}

/// Others keep out from under what is left of a jump, or the next few metres of a long one.
static bool note_jump_in_frame(wt_crowd *crowd, uint32_t slot, uint32_t berth)
{
    const wt_body_view *body = &crowd->views[slot];
    wits_vec3 at = wt_point_in_frame(crowd->decks, crowd->actors->positions[slot], berth);
    wits_vec3 landing = wt_point_in_frame(crowd->decks, crowd->agents[slot].at, berth);
    wits_vec3 end = wt_mix3(at, landing, OBSTACLE_SIGHT / wt_max(wt_distance3(at, landing), OBSTACLE_SIGHT));
    wt_dynamic_obstacle obstacle = {
        .outline = {wt_flat(at), wt_flat(end)}, .count = 2, .radius = body->radius};
    wits_bounds box = {wt_min3(at, end), wt_raise(wt_max3(at, end), body->height)};
    return note_obstacle(crowd, &obstacle, box, OBSTACLE_JUMP_SIGHT * body->radius);
}

/// One who steps between a platform and the ground is in the way on both.
static bool note_jump(wt_crowd *crowd, uint32_t slot)
{
    uint32_t gangway = crowd->decks->list.count > 0 ? crowd->decks->riders[slot].crossing : 0;
    if (gangway == 0 || gangway > crowd->decks->list.count)
        return note_jump_in_frame(crowd, slot, wt_berth_of(crowd->decks, crowd->agents[slot].at));
    return note_jump_in_frame(crowd, slot, gangway - 1) && note_jump_in_frame(crowd, slot, WT_NONE);
}

bool wt_crowd_note_obstacles(wt_crowd *crowd)
{
    const wits_level *level = *crowd->level;
    if (crowd->notes.count > 0)
        memset(crowd->first_notes, 0, crowd->capacity * sizeof *crowd->first_notes);
    crowd->obstacles.count = crowd->notes.count = 0;
    for (uint32_t slot = 0; slot < wt_pool_span(&level->obstacle_pool); slot++) {
        const wt_obstacle *obstacle = &level->obstacles.items[slot];
        if (wt_pool_alive(&level->obstacle_pool, slot) && obstacle->def.enabled &&
            (!obstacle->carving || !wt_slower_than(wt_flat(obstacle->velocity), OBSTACLE_STILL)) &&
            !note_level_obstacle(crowd, obstacle))
            return false;
    }
    for (uint32_t berth = 0; berth < crowd->decks->list.count; berth++)
        if (!note_platform(crowd, berth))
            return false;
    wt_crowd_list_requests(crowd, WT_REQUEST_LINK);
    for (uint32_t i = 0; i < crowd->requesters.count; i++) {
        uint32_t slot = (uint32_t)crowd->requesters.items[i];
        if (wt_agent_on_link(&crowd->agents[slot]) && crowd->agents[slot].auto_cross &&
            crowd->agents[slot].crossing.motion != WITS_MOTION_TELEPORT && !note_jump(crowd, slot))
            return false;
    }
    return true;
}

/// The two directions that just clear the obstacle by `berth`: to its left, and to its right.
static void obstacle_tangents(const wt_walker *walker, const wt_dynamic_obstacle *obstacle, float berth,
                              wt_vec2 sides[2])
{
    for (uint32_t i = 0; i < obstacle->count; i++) {
        wt_vec2 offset = wt_sub2(obstacle->outline[i], wt_flat(walker->agent->at));
        float sine =
            wt_min((obstacle->radius + walker->radius + berth) / wt_max(wt_length2(offset), 1e-6f), 1);
        float cosine = sqrtf(1 - sine * sine);
        wt_vec2 left = wt_turn2(wt_unit2(offset), wt_v2(cosine, sine));
        wt_vec2 right = wt_turn2(wt_unit2(offset), wt_v2(cosine, -sine));
        if (i == 0 || wt_cross2(sides[0], left) > 0)
            sides[0] = left;
        if (i == 0 || wt_cross2(sides[1], right) < 0)
            sides[1] = right;
    }
}

/// The velocity that passes along `side`, as seen from the obstacle, and is most like the one wanted.
static wt_vec2 velocity_past(const wt_walker *walker, const wt_dynamic_obstacle *obstacle, wt_vec2 side)
{
    float along = wt_max(wt_dot2(wt_sub2(walker->wanted, obstacle->velocity), side),
                         OBSTACLE_KEPT_SPEED * wt_length2(walker->wanted));
    // One that stands would otherwise only be carried along in front.
    if (!wt_slower_than(obstacle->velocity, OBSTACLE_STILL))
        along =
            wt_max(along, OBSTACLE_KEPT_SPEED * wt_min(walker->agent->speed, wt_length2(obstacle->velocity)));
    // As far along as its speed allows.
    float carried = wt_dot2(obstacle->velocity, side);
    float spare = wt_square(walker->agent->speed) - wt_square(wt_cross2(obstacle->velocity, side));
    along = wt_min(along, wt_max(sqrtf(wt_max(spare, 0)) - carried, 0));
    return wt_limit2(wt_along2(obstacle->velocity, side, along), walker->agent->speed);
}

/// Moves `wanted` out of the velocity obstacle (Fiorini and Shiller, 1998), by the side that
/// changes least and has ground to walk on.
static void avoid_obstacle(wt_walker *walker, const wt_dynamic_obstacle *obstacle)
{
    const wt_agent *agent = walker->agent;
    wt_vec2 toward, sides[2] = {{0, 0}, {0, 0}}, relative = wt_sub2(walker->wanted, obstacle->velocity);
    float gap = gap_to_obstacle(wt_flat(agent->at), walker->radius, obstacle, &toward),
          closing = wt_dot2(relative, toward);
    bool still = wt_slower_than(obstacle->velocity, OBSTACLE_STILL);
    walker->obstructed |= still && gap < OBSTACLE_BLOCKING * walker->size;
    if (closing <= 0 || gap < -walker->radius || gap > closing * OBSTACLE_HORIZON)
        return;
    // Its path may turn, or end, before it gets there.
    if (still && gap > walker->stop_distance)
        return;
    if (still && agent->corner_count > 0 &&
        gap > wt_flat_distance(agent->at, agent->next_corner->at) - walker->size / 2)
        return;
    obstacle_tangents(walker, obstacle,
                      wt_clamp(OBSTACLE_BERTH_SHARE * gap, 0,
                               (still ? OBSTACLE_STILL_BERTH : OBSTACLE_MOVING_BERTH) * walker->size),
                      sides);
    if (wt_cross2(relative, sides[0]) <= 0 || wt_cross2(relative, sides[1]) >= 0)
        return;
    wt_vec2 best = walker->wanted;
    float least = FLT_MAX;
    for (uint32_t side = 0; side < 2; side++) {
        wt_vec2 velocity = velocity_past(walker, obstacle, sides[side]);
        wt_vec2 probe = wt_along2(wt_flat(agent->at), wt_unit2(velocity),
                                  wt_min(wt_max(gap, 0) + 2 * walker->size, OBSTACLE_PROBE * walker->size));
        float cost = wt_distance2(velocity, walker->wanted) +
                     OBSTACLE_SIDE_LOYALTY * wt_distance2(velocity, agent->velocity);
        if (!wt_nav_sees(walker->mesh, wt_agent_place(agent), probe, walker->areas, NULL))
            cost += agent->speed;
        if (cost < least) {
            least = cost;
            best = velocity;
        }
    }
    walker->wanted = best;
    walker->yielding |= !still;
    // One that stands has a crowd to get through, perhaps, and must start early.
    float range = wt_agent_busy(agent) ? OBSTACLE_ESCAPE_RANGE * walker->size : closing * OBSTACLE_HORIZON;
    if (still || gap >= range)
        return;
    // Getting clear comes first, and others must let it.
    wt_right_of_way escape = wt_right_of_way_for(0, WT_ROLE_ESCAPING, gap / range);
    if (escape.precedence < walker->right_of_way.precedence)
        walker->right_of_way = escape;
    walker->repulsion = wt_v2(0, 0);
}

bool wt_walker_on_moving_hole(const wt_walker *walker, wits_vec3 point)
{
    const wt_crowd *crowd = walker->crowd;
    for (uint32_t note = crowd->first_notes[walker->slot]; note; note = crowd->notes.items[note - 1].next) {
        const wt_dynamic_obstacle *obstacle = &crowd->obstacles.items[crowd->notes.items[note - 1].obstacle];
        wt_vec2 toward;
        if (obstacle->carves && !wt_is_zero2(obstacle->velocity) &&
            gap_to_obstacle(wt_flat(point), walker->mesh->def.radius, obstacle, &toward) < OBSTACLE_HOLE_LAG)
            return true;
    }
    return false;
}

void wt_walker_avoid_obstacles(wt_walker *walker)
{
    const wt_crowd *crowd = walker->crowd;
    for (uint32_t note = crowd->first_notes[walker->slot]; note; note = crowd->notes.items[note - 1].next)
        avoid_obstacle(walker, &crowd->obstacles.items[crowd->notes.items[note - 1].obstacle]);
}

/// Only the nearest: between several, it would turn from one into another.
void wt_walker_avoid_firm_body(wt_walker *walker)
{
    const wt_crowd *crowd = walker->crowd;
    for (uint32_t i = 0; i < walker->neighbor_count; i++) {
        const wt_neighbor *neighbor = &walker->neighbors[i];
        const wt_body_view *other = &crowd->views[neighbor->slot];
        if (!wt_walker_must_go_round(walker, neighbor, other) ||
            wt_dot2(walker->wanted, neighbor->toward) <= 0 || neighbor->slot == walker->goal_blocker)
            continue;
        wt_dynamic_obstacle body = {
            .outline = {wt_flat(crowd->spots[neighbor->slot])}, .count = 1, .radius = other->radius};
        avoid_obstacle(walker, &body);
        return;
    }
}

uint32_t wt_walker_touch_obstacles(const wt_walker *walker, wt_vec2 *velocity, wt_speed_limit *limits,
                                   uint32_t capacity)
{
    const wt_crowd *crowd = walker->crowd;
    const wt_agent *agent = walker->agent;
    float reach = wt_max(agent->speed, wt_length2(*velocity)) + wt_length2(agent->knockback);
    uint32_t count = 0;
    for (uint32_t note = crowd->first_notes[walker->slot]; note && count < capacity;
         note = crowd->notes.items[note - 1].next) {
        const wt_dynamic_obstacle *obstacle = &crowd->obstacles.items[crowd->notes.items[note - 1].obstacle];
        wt_vec2 toward;
        float most = gap_to_obstacle(wt_flat(agent->at), walker->radius, obstacle, &toward) / walker->dt;
        most += wt_min(wt_dot2(obstacle->velocity, toward), 0);
        if (most >= reach)
            continue;
        limits[count++] = (wt_speed_limit){toward, wt_max(most, 0)};
        float excess = wt_dot2(*velocity, toward) - wt_max(most, -agent->speed);
        if (most < 0 && excess > 0)
            *velocity = wt_limit2(wt_along2(*velocity, toward, -excess), agent->speed);
    }
    return count;
}
