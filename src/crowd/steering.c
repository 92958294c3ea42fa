// Orders that are about another actor, plain steering, and flocking (Reynolds, 1987 and 1999).
#include "crowd/walker.h"

#define STEER_MAX_LEAD 2.0f // seconds by which it looks ahead of a target

// Targets

wt_vec2 wt_formation_place(wits_formation formation, uint32_t index, uint32_t count)
{
    uint32_t pair = index / 2 + 1, width = (uint32_t)wt_floor_int(sqrtf((float)count - 0.5f)) + 1;
    uint32_t row = index / width + 1, in_row = wt_min_uint(width, count - index / width * width);
    float side = index % 2 ? -(float)pair : (float)pair;
    switch (formation) {
    case WITS_FORMATION_LINE:
        return wt_v2(0, side);
    case WITS_FORMATION_WEDGE:
        return wt_v2(-0.7071068f * (float)pair, 0.7071068f * side);
    case WITS_FORMATION_BLOCK:
        return wt_v2(-(float)row, (float)(in_row - 1) / 2 - (float)(index % width));
    case WITS_FORMATION_RING:
        return wt_scale2(wt_heading2(WT_PI + 2 * WT_PI * (float)index / (float)count),
                         count > 6 ? 0.5f / (float)wt_sin(WT_PI / (float)count) : 1);
    default:
        return wt_v2(-(float)(index + 1), 0);
    }
}

/// An escort's place is walked to from the leader, so it is never behind a wall.
static wits_vec3 escort_place(const wt_crowd *crowd, const wt_agent *agent, uint32_t leader)
{
    const wits_navmesh *mesh = crowd->meshes[agent->type];
    wits_vec3 at = crowd->actors->positions[leader];
    wt_vec2 place = wt_add2(wt_flat(at), wt_turn2(agent->offset, crowd->actors->facings[leader]));
    wt_place from;
    if (!mesh || (wt_agent_ground(crowd, leader, &from, NULL) != mesh &&
                  !wt_nav_nearest(mesh, at, 4, UINT32_MAX, true, &from)))
        return at;
    uint32_t areas = wt_filter_of(crowd, agent)->areas;
    wt_nav_move move;
    if (wt_nav_walk(mesh, from, place, areas, &move))
        return move.end.at;
    // What it loses in width it drops back, so that a line becomes a column in a passage.
    float lost = wt_distance2(wt_flat(move.end.at), place);
    wt_nav_slide(mesh, move.end, wt_along2(wt_flat(move.end.at), crowd->actors->facings[leader], -lost),
                 areas, &move);
    return move.end.at;
}

static void track_target(wt_crowd *crowd, uint32_t slot, uint32_t target)
{
    const wt_actors *actors = crowd->actors;
    wt_agent *agent = &crowd->agents[slot];
    wits_vec3 at = wt_raise(actors->positions[target], -crowd->agents[target].base_offset);
    if (agent->order == WT_ORDER_STEER) {
        agent->destination = at;
        if (agent->steering != WITS_STEER_WANDER)
            agent->drift = wt_flat(actors->velocities[target]);
        return;
    }
    float size = wt_agent_size(actors->bodies[slot].radius), near = 0.2f * size;
    if (agent->order == WT_ORDER_ESCORT) {
        at = escort_place(crowd, agent, target);
        agent->drift = wt_flat(actors->velocities[target]);
    } else {
        near = wt_max(agent->stopping_distance, actors->bodies[target].radius + 1.7f * size);
        agent->following_gap = near;
    }
    // Having arrived, it lets the target shift a little before it sets out again.
    if (agent->activity != WITS_AGENT_ARRIVED || wt_distance3(at, agent->at) > near + size)
        wt_agent_head_for(crowd, slot, at);
}

void wt_crowd_track_targets(wt_crowd *crowd)
{
    wt_crowd_list_callers(crowd, WT_CALL_TRACK);
    for (uint32_t i = 0; i < crowd->callers.count; i++) {
        uint32_t slot = (uint32_t)crowd->callers.items[i];
        uint32_t target = wt_actors_find(crowd->actors, crowd->agents[slot].target);
        if (target != WT_NONE) {
            track_target(crowd, slot, target);
            continue;
        }
        if (crowd->agents[slot].target)
            wt_agent_clear(crowd, slot);
        crowd->calls[slot] &= ~WT_CALL_TRACK;
    }
}

// Steering

/// Turns a way along the wall that lies ahead, so that one with no path does not run into it and stay there.
static wt_vec2 veer_from_wall(const wt_walker *walker, wt_vec2 way)
{
    const wt_agent *agent = walker->agent;
    wt_nav_move move;
    wt_vec2 ahead = wt_along2(wt_flat(agent->at), way, 2 * walker->size + 0.7f * agent->speed);
    if (wt_nav_walk_flat(walker->mesh, wt_agent_place(agent), ahead, walker->areas, &move) ||
        move.wall == WT_NONE)
        return way;
    wt_vec2 normal = wt_nav_wall_normal(walker->mesh, move.wall), along = wt_left2(normal);
    along = wt_scale2(along, wt_dot2(wt_along2(way, agent->velocity, 0.2f), along) < 0 ? -1 : 1);
    return wt_unit2(wt_mix2(wt_along2(along, normal, 0.3f), way, move.share));
}

/// Its rate of turning drifts at random, scaled so that its curves do not depend on the step.
static wt_vec2 wandering_way(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    wt_actors *actors = walker->crowd->actors;
    float jolt = wits_random_float(&actors->randoms[walker->slot], -1, 1) * 2 * sqrtf(walker->dt);
    agent->offset.z = wt_clamp(agent->offset.z * (1 - walker->dt) + jolt, -2, 2);
    wt_vec2 way = wt_dot2(agent->drift, agent->drift) > 0.5f ? agent->drift : actors->facings[walker->slot];
    way = wt_along2(way, wt_left2(way), agent->offset.z * walker->dt);
    // It goes on as it is being carried, by its flock or by a crowd.
    way = wt_along2(way, wt_unit2(agent->velocity), 2 * walker->dt);
    wt_vec2 back = wt_flat(wt_sub3(agent->destination, agent->at));
    if (agent->offset.x > 0 && wt_length2(back) > agent->offset.x && wt_dot2(wt_unit2(back), way) < 0.8f)
        way = wt_along2(way, wt_left2(way), (wt_cross2(way, back) < 0 ? -4 : 4) * walker->dt);
    return agent->drift = veer_from_wall(walker, wt_unit2(way));
}

static wt_vec2 steering_velocity(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    wt_vec2 offset = wt_flat(wt_sub3(agent->destination, agent->at));
    float distance = wt_length2(offset), range = agent->offset.x, speed = agent->speed;
    if (agent->steering == WITS_STEER_WANDER)
        return wt_scale2(wandering_way(walker), speed);
    if (agent->steering == WITS_STEER_PURSUE || agent->steering == WITS_STEER_EVADE) {
        float closing = speed - wt_dot2(agent->drift, wt_unit2(offset));
        float lead = wt_min(distance / wt_max(closing, 0.001f), STEER_MAX_LEAD);
        // One that evades must not take the pursuer to have passed it already.
        offset = wt_along2(offset, agent->drift, agent->steering == WITS_STEER_EVADE ? lead / 2 : lead);
    }
    if (agent->steering == WITS_STEER_FLEE || agent->steering == WITS_STEER_EVADE) {
        wt_vec2 away =
            distance > 1e-4f ? wt_scale2(wt_unit2(offset), -1) : walker->crowd->actors->facings[walker->slot];
        return wt_scale2(veer_from_wall(walker, away), range > 0 && distance > range ? 0 : speed);
    }
    if (agent->steering == WITS_STEER_ARRIVE) {
        float left = wt_max(distance - agent->stopping_distance, 0);
        speed = wt_min(wt_min(speed, walker->most_speed),
                       wt_min(wt_braking_speed(agent, left, 0), left / walker->dt));
        if (distance < range)
            speed = wt_min(speed, agent->speed * distance / range);
    }
    return wt_scale2(wt_unit2(offset), speed);
}

void wt_walker_steer(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    agent->desired =
        agent->order == WT_ORDER_DRIVE ? wt_limit2(agent->drift, agent->speed) : steering_velocity(walker);
    walker->wanted = agent->desired;
    bool hunts =
        agent->target && (agent->steering == WITS_STEER_SEEK || agent->steering == WITS_STEER_PURSUE);
    if (hunts && wt_flat_distance(agent->at, agent->destination) < agent->sight + 2 * walker->radius)
        walker->alarm = wt_v2(0, 0); // or it would swerve from its quarry
    bool rests = agent->desired.x == 0 && agent->desired.z == 0;
    walker->rank = rests ? WT_RANK_STANDING : WT_RANK_WALKING + 50 * agent->manner;
}

// Flocking

/// A sum of vectors in 4096ths, which is the same in any order.
typedef struct flock_sum {
    int64_t x, z;
} flock_sum;

static void add_to_flock_sum(flock_sum *sum, wt_vec2 value)
{
    sum->x += wt_round_int(value.x * 4096);
    sum->z += wt_round_int(value.z * 4096);
}

static wt_vec2 flock_sum_over(flock_sum sum, float divisor)
{
    return wt_v2((float)sum.x / (4096 * divisor), (float)sum.z / (4096 * divisor));
}

void wt_walker_flock(wt_walker *walker)
{
    const wt_crowd *crowd = walker->crowd;
    const wt_agent *agent = walker->agent;
    const wits_flock_def *def = &crowd->flocks.items[agent->flock - 1].def;
    float speed = wt_length2(walker->wanted), count = 0;
    if (speed == 0 || agent->speed == 0)
        return;
    flock_sum center = {0}, velocity = {0}, apart = {0};
    const wt_grid *grid = &crowd->grid;
    for (wt_grid_walk walk = wt_grid_near(grid, wt_flat(agent->at), def->range); wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            const wt_presence *other = &crowd->presences[grid->ids[i]];
            wt_vec2 offset = wt_v2(grid->x[i] - agent->at.x, grid->z[i] - agent->at.z);
            float distance = wt_length2(offset);
            if (other->flock != agent->flock || distance >= def->range || grid->ids[i] == walker->slot ||
                fabsf(grid->y[i] - agent->at.y) > walker->height + distance / 4)
                continue;
            count++;
            add_to_flock_sum(&center, offset);
            add_to_flock_sum(&velocity, other->velocity);
            float gap = distance - walker->radius - other->radius;
            if (gap < def->spacing && def->spacing > 0)
                add_to_flock_sum(&apart, wt_scale2(wt_unit2(offset), wt_max(gap, 0) / def->spacing - 1));
        }
    if (count == 0)
        return;
    wt_vec2 way = wt_scale2(walker->wanted, 1 / speed);
    way = wt_along2(way, flock_sum_over(velocity, count * agent->speed), def->alignment);
    way = wt_along2(way, flock_sum_over(center, count * def->range / 2), def->cohesion);
    way = wt_along2(way, flock_sum_over(apart, 1), def->separation);
    // Those in front can only ease off for the rest, since none may go faster than its speed.
    way = wt_limit2(wt_scale2(way, 1 / (1 + def->alignment)), 1);
    // Near a corner or its goal, the path comes first.
    float share = 1;
    if (agent->corner_count > 0)
        share = wt_min(wt_flat_distance(agent->at, wt_corners_of(crowd, agent)->at) / (2 * def->range), 1) /
                (1 + agent->stalled);
    walker->wanted = wt_mix2(walker->wanted, wt_scale2(way, speed), share);
}
