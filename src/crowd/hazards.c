// Steering round what will not make room: obstacles that cut no hole, and bodies that stand firm.
#include "crowd/walker.h"

#define HAZARD_HORIZON 2.0f    // seconds
#define HAZARD_SIGHT 6.0f      // metres, beyond what the obstacle covers in that time
#define HAZARD_MAX_SPEED 50.0f // faster than this, it has been put there and has not moved

/// Tells the agents near `box` of it.
static bool note_hazard(wt_crowd *crowd, const wt_hazard *hazard, wits_bounds box, float sight)
{
    if (!wt_array_push(crowd->env, &crowd->hazards, *hazard))
        return false;
    wt_vec2 sweep = wt_scale2(hazard->velocity, HAZARD_HORIZON / 2);
    wt_vec2 center = wt_add2(wt_flat(wt_mix3(box.min, box.max, 0.5f)), sweep);
    float range = wt_flat_distance(box.min, box.max) / 2 + wt_length2(sweep) + sight;
    const wt_grid *grid = &crowd->grid;
    const float *tops = wt_crowd_lane(crowd, WT_LANE_TOP), *radii = wt_crowd_lane(crowd, WT_LANE_RADIUS);
    for (wt_grid_walk walk = wt_grid_near(grid, center, range + crowd->largest_radius); wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t slot = grid->ids[i];
            // It may stand on top of one, as on a lift.
            if (box.max.y < grid->y[i] + 0.1f || box.min.y > tops[i] ||
                wt_distance2(wt_v2(grid->x[i], grid->z[i]), center) > range + radii[i] ||
                crowd->agents[slot].avoidance == WITS_AVOIDANCE_NONE)
                continue;
            wt_hazard_note note = {crowd->hazards.count - 1, crowd->first_notes[slot]};
            if (!wt_array_push(crowd->env, &crowd->notes, note))
                return false;
            crowd->first_notes[slot] = crowd->notes.count;
        }
    return true;
}

static bool note_obstacle(wt_crowd *crowd, const wt_obstacle *obstacle)
{
    wt_hazard hazard = {.radius = obstacle->shape.radius, .velocity = wt_flat(obstacle->velocity)};
    hazard.count = wt_shape_outline(&obstacle->shape, hazard.outline);
    if (wt_length2(hazard.velocity) > HAZARD_MAX_SPEED)
        hazard.velocity = wt_v2(0, 0);
    return note_hazard(crowd, &hazard, wt_shape_bounds(&obstacle->shape), HAZARD_SIGHT);
}

/// Others keep out from under what is left of a jump, or the next few metres of a long one.
static bool note_jump(wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    const wt_presence *body = &crowd->presences[slot];
    wits_vec3 at = wt_raise(crowd->actors->positions[slot], -agent->base_offset);
    wits_vec3 end = wt_mix3(at, agent->at, HAZARD_SIGHT / wt_max(wt_distance3(at, agent->at), HAZARD_SIGHT));
    wt_hazard hazard = {.outline = {wt_flat(at), wt_flat(end)}, .count = 2, .radius = body->radius};
    wits_bounds box = {wt_min3(at, end), wt_raise(wt_max3(at, end), body->height)};
    return note_hazard(crowd, &hazard, box, 3 * body->radius);
}

bool wt_crowd_note_hazards(wt_crowd *crowd)
{
    const wits_level *level = *crowd->level;
    if (crowd->notes.count > 0)
        memset(crowd->first_notes, 0, crowd->capacity * sizeof *crowd->first_notes);
    crowd->hazards.count = crowd->notes.count = 0;
    for (uint32_t slot = 0; slot < wt_pool_span(&level->obstacle_pool); slot++) {
        const wt_obstacle *obstacle = &level->obstacles.items[slot];
        if (wt_pool_alive(&level->obstacle_pool, slot) && obstacle->def.enabled && !obstacle->carving &&
            !note_obstacle(crowd, obstacle))
            return false;
    }
    wt_crowd_list_callers(crowd, WT_CALL_LINK);
    for (uint32_t i = 0; i < crowd->callers.count; i++) {
        uint32_t slot = (uint32_t)crowd->callers.items[i], flying = WT_AGENT_CROSSING | WT_AGENT_JUMPS;
        if ((crowd->agents[slot].flags & flying) == flying && !note_jump(crowd, slot))
            return false;
    }
    return true;
}

/// The gap between the walker and the hazard, which is negative inside, and the way towards it.
static float hazard_gap(const wt_walker *walker, const wt_hazard *hazard, wt_vec2 *toward)
{
    wt_vec2 at = wt_flat(walker->agent->at), nearest = wt_v2(0, 0);
    float least = FLT_MAX;
    bool inside = hazard->count > 2;
    for (uint32_t i = 0; i < hazard->count; i++) {
        wt_vec2 a = hazard->outline[i], b = hazard->outline[i + 1 < hazard->count ? i + 1 : 0];
        wt_vec2 offset = wt_sub2(wt_mix2(a, b, wt_nearest_on_segment2(at, a, b)), at);
        inside &= wt_cross2(wt_sub2(b, a), wt_sub2(at, a)) > 0;
        if (wt_dot2(offset, offset) < least) {
            least = wt_dot2(offset, offset);
            nearest = offset;
        }
    }
    *toward = least > 1e-12f ? wt_scale2(wt_unit2(nearest), inside ? -1 : 1) : wt_v2(1, 0);
    return (inside ? -sqrtf(least) : sqrtf(least)) - hazard->radius - walker->radius;
}

/// The two directions that just clear the hazard by `berth`: to its left, and to its right.
static void hazard_tangents(const wt_walker *walker, const wt_hazard *hazard, float berth, wt_vec2 sides[2])
{
    for (uint32_t i = 0; i < hazard->count; i++) {
        wt_vec2 offset = wt_sub2(hazard->outline[i], wt_flat(walker->agent->at));
        float sine = wt_min((hazard->radius + walker->radius + berth) / wt_max(wt_length2(offset), 1e-6f), 1);
        float cosine = sqrtf(1 - sine * sine);
        wt_vec2 left = wt_turn2(wt_unit2(offset), wt_v2(cosine, sine));
        wt_vec2 right = wt_turn2(wt_unit2(offset), wt_v2(cosine, -sine));
        if (i == 0 || wt_cross2(sides[0], left) > 0)
            sides[0] = left;
        if (i == 0 || wt_cross2(sides[1], right) < 0)
            sides[1] = right;
    }
}

/// The velocity that passes along `side`, as seen from the hazard, and is most like the one wanted.
static wt_vec2 velocity_past(const wt_walker *walker, const wt_hazard *hazard, wt_vec2 side)
{
    float along =
        wt_max(wt_dot2(wt_sub2(walker->wanted, hazard->velocity), side), 0.7f * wt_length2(walker->wanted));
    // As far along as its speed allows.
    float carried = wt_dot2(hazard->velocity, side);
    float spare = wt_square(walker->agent->speed) - wt_square(wt_cross2(hazard->velocity, side));
    along = wt_min(along, wt_max(sqrtf(wt_max(spare, 0)) - carried, 0));
    return wt_limit2(wt_along2(hazard->velocity, side, along), walker->agent->speed);
}

/// Moves `wanted` out of the hazard's velocity obstacle (Fiorini and Shiller, 1998), by the side that
/// changes least and has ground to walk on.
static void skirt_hazard(wt_walker *walker, const wt_hazard *hazard)
{
    const wt_agent *agent = walker->agent;
    wt_vec2 toward, sides[2] = {{0, 0}, {0, 0}}, relative = wt_sub2(walker->wanted, hazard->velocity);
    float gap = hazard_gap(walker, hazard, &toward), closing = wt_dot2(relative, toward);
    bool still = wt_dot2(hazard->velocity, hazard->velocity) < 0.04f;
    walker->obstructed |= still && gap < 2 * walker->size;
    if (closing <= 0 || gap < -walker->radius || gap > closing * HAZARD_HORIZON)
        return;
    // Its path may turn, or end, before it gets there.
    if (still && gap > walker->leeway)
        return;
    if (still && agent->corner_count > 0 &&
        gap > wt_flat_distance(agent->at, wt_corners_of(walker->crowd, agent)->at) - 0.5f * walker->size)
        return;
    hazard_tangents(walker, hazard, wt_clamp(0.9f * gap, 0, (still ? 0.3f : 0.8f) * walker->size), sides);
    if (wt_cross2(relative, sides[0]) <= 0 || wt_cross2(relative, sides[1]) >= 0)
        return;
    wt_vec2 best = walker->wanted;
    float least = FLT_MAX;
    for (uint32_t side = 0; side < 2; side++) {
        wt_vec2 velocity = velocity_past(walker, hazard, sides[side]);
        wt_vec2 probe = wt_along2(wt_flat(agent->at), wt_unit2(velocity),
                                  wt_min(wt_max(gap, 0) + 2 * walker->size, 6 * walker->size));
        float cost = wt_distance2(velocity, walker->wanted) + 0.7f * wt_distance2(velocity, agent->velocity);
        if (!wt_nav_sees(walker->mesh, wt_agent_place(agent), probe, walker->areas, NULL))
            cost += agent->speed;
        if (cost < least) {
            least = cost;
            best = velocity;
        }
    }
    walker->wanted = best;
    walker->yielding |= !still;
    if (still || gap >= 4 * walker->size)
        return;
    // Getting clear comes first, and others must let it.
    walker->rank = wt_min(walker->rank, gap / walker->size - 10);
    walker->alarm = wt_v2(0, 0);
}

void wt_walker_skirt_hazards(wt_walker *walker)
{
    const wt_crowd *crowd = walker->crowd;
    for (uint32_t note = crowd->first_notes[walker->slot]; note; note = crowd->notes.items[note - 1].next)
        skirt_hazard(walker, &crowd->hazards.items[crowd->notes.items[note - 1].hazard]);
}

/// Only the nearest: between several, it would turn from one into another.
void wt_walker_skirt_body(wt_walker *walker)
{
    const wt_crowd *crowd = walker->crowd;
    for (uint32_t i = 0; i < walker->neighbor_count; i++) {
        const wt_neighbor *neighbor = &walker->neighbors[i];
        const wt_presence *other = &crowd->presences[neighbor->slot];
        if (!wt_stands_firm(walker->agent, other) || wt_dot2(other->wanted, other->wanted) >= 0.01f ||
            wt_dot2(walker->wanted, neighbor->toward) <= 0 || neighbor->slot == walker->holder)
            continue;
        wt_hazard body = {
            .outline = {wt_flat(crowd->spots[neighbor->slot])}, .count = 1, .radius = other->radius};
        skirt_hazard(walker, &body);
        return;
    }
}

uint32_t wt_walker_touch_hazards(const wt_walker *walker, wt_vec2 *velocity, wt_speed_limit *limits,
                                 uint32_t capacity)
{
    const wt_crowd *crowd = walker->crowd;
    const wt_agent *agent = walker->agent;
    float reach = wt_max(agent->speed, wt_length2(*velocity)) + wt_length2(agent->shove);
    uint32_t count = 0;
    for (uint32_t note = crowd->first_notes[walker->slot]; note && count < capacity;
         note = crowd->notes.items[note - 1].next) {
        const wt_hazard *hazard = &crowd->hazards.items[crowd->notes.items[note - 1].hazard];
        wt_vec2 toward;
        float most = hazard_gap(walker, hazard, &toward) / walker->dt;
        most += wt_min(wt_dot2(hazard->velocity, toward), 0);
        if (most >= reach)
            continue;
        limits[count++] = (wt_speed_limit){toward, wt_max(most, 0)};
        float excess = wt_dot2(*velocity, toward) - wt_max(most, -agent->speed);
        if (most < 0 && excess > 0)
            *velocity = wt_limit2(wt_along2(*velocity, toward, -excess), agent->speed);
    }
    return count;
}
