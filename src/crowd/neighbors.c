// Who is near whom. A survey copies what others may know of each body into the order of a grid, and each
// agent then sweeps the cells round it.
#include "base/lanes.h"
#include "crowd/walker.h"

#define SURVEY_GRAIN 512
#define SURVEY_NOWHERE 1e15f
#define LOOK_RUNS 8
#define LOOK_MOST_FOUND (WT_MAX_NEIGHBORS + LOOK_RUNS * WT_LANES)

wt_bearing wt_bearing_of(const wt_crowd *crowd, uint32_t slot)
{
    if (!wt_actor_exists(crowd->actors, slot) || wt_actor_dead(crowd->actors, slot))
        return WT_BEARING_ABSENT;
    const wt_agent *agent = &crowd->agents[slot];
    if (!(agent->flags & WT_AGENT_EXISTS) || agent->poly == WT_NONE || (agent->flags & WT_AGENT_CROSSING) ||
        agent->avoidance == WITS_AVOIDANCE_NONE || agent->speed == 0 || agent->acceleration == 0)
        return WT_BEARING_FIXED;
    bool busy = agent->activity == WITS_AGENT_WALKING || agent->activity == WITS_AGENT_STEERING;
    if (busy && !(agent->flags & WT_AGENT_STOPPED))
        return WT_BEARING_WALKS;
    return agent->flags & WT_AGENT_STEPS_ASIDE ? WT_BEARING_STANDS : WT_BEARING_FIXED;
}

static void note_presences(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    wt_crowd *crowd = job;
    const wt_actors *actors = crowd->actors;
    for (uint32_t slot = begin; slot < end; slot++) {
        const wt_agent *agent = &crowd->agents[slot];
        wt_presence *presence = &crowd->presences[slot];
        bool grounded = (agent->flags & WT_AGENT_EXISTS) && agent->poly != WT_NONE;
        *presence = (wt_presence){.velocity = grounded ? agent->velocity : wt_flat(actors->velocities[slot]),
                                  .wanted = agent->wanted,
                                  .radius = actors->bodies[slot].radius,
                                  .height = actors->bodies[slot].height,
                                  .rank = agent->rank,
                                  .bearing = (uint8_t)wt_bearing_of(crowd, slot),
                                  .priority = agent->priority,
                                  .relays = agent->relays,
                                  .arriving = agent->activity == WITS_AGENT_WALKING && agent->remaining < 4,
                                  .goal = wt_v2(SURVEY_NOWHERE, SURVEY_NOWHERE),
                                  .flock = agent->flock,
                                  .team = actors->bodies[slot].team};
        if (agent->activity == WITS_AGENT_ARRIVED || agent->activity == WITS_AGENT_UNREACHABLE)
            presence->goal = wt_flat(agent->destination);
        if (agent->flags & WT_AGENT_CROSSING) // it only holds its landing place
            presence->velocity = wt_v2(0, 0);
        if (presence->bearing == WT_BEARING_FIXED) {
            presence->wanted = presence->velocity;
            presence->rank = -WT_RANKS;
        }
        crowd->spots[slot] = grounded ? agent->at : actors->positions[slot];
    }
}

static void fill_lanes(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    wt_crowd *crowd = job;
    float *velocity_x = wt_crowd_lane(crowd, WT_LANE_VELOCITY_X),
          *radii = wt_crowd_lane(crowd, WT_LANE_RADIUS);
    float *velocity_z = wt_crowd_lane(crowd, WT_LANE_VELOCITY_Z), *tops = wt_crowd_lane(crowd, WT_LANE_TOP);
    float *priorities = wt_crowd_lane(crowd, WT_LANE_PRIORITY);
    for (uint32_t i = begin; i < end; i++) {
        const wt_presence *presence = &crowd->presences[crowd->grid.ids[i]];
        velocity_x[i] = presence->velocity.x;
        velocity_z[i] = presence->velocity.z;
        radii[i] = presence->radius;
        tops[i] = crowd->grid.y[i] + presence->height;
        priorities[i] = presence->bearing == WT_BEARING_FIXED ? 0 : presence->priority;
    }
}

void wt_crowd_survey(wt_crowd *crowd)
{
    uint32_t span = wt_actors_span(crowd->actors), count = 0;
    wt_parallel_for(crowd->env, span, SURVEY_GRAIN, note_presences, crowd);
    float largest = 0, sum = 0;
    for (uint32_t slot = 0; slot < span; slot++) {
        const wt_body *body = &crowd->actors->bodies[slot];
        if (!wt_actor_exists(crowd->actors, slot) || body->health <= 0)
            continue;
        crowd->bodies.items[count++] = slot;
        largest = wt_max(largest, body->radius);
        sum += body->radius;
    }
    crowd->bodies.count = count;
    crowd->largest_radius = largest;
    // No result depends on the cells, and the grid has its room already.
    float cell = wt_max(8 * sum / (float)wt_max_uint(count, 1), 0.5f);
    wt_grid_build(crowd->env, &crowd->grid, crowd->spots, crowd->bodies.items, count, cell);
    wt_parallel_for(crowd->env, count, SURVEY_GRAIN, fill_lanes, crowd);
}

/// Eight places in the grid, with a bit for each body that is within touch.
typedef struct look_run {
    uint32_t first, bits;
} look_run;

typedef struct crowd_look {
    wt_walker *walker;
    const wt_grid *grid;
    const float *velocity_x, *velocity_z, *radii, *tops, *priorities;
    wits_vec3 at;
    wt_vec2 velocity;
    float radius, top, priority;
    float berth;        // the gap that it likes to pass by
    float sight, touch; // gaps within which it foresees collisions, and within which a body is a neighbour
    float range;        // within which the centres of all those lie
    float horizon;      // seconds
    float time_left;    // the horizon, or less if it will have gone its leeway by then
    wt_vec2 to_goal;
    bool sees_goal;

    wt_vec2 alarm;
    float seen; // how many are in sight, itself included
    uint32_t run_count;
    look_run runs[LOOK_RUNS];
} crowd_look;

/// A direction of its own for each of those who stand on one spot.
static wt_vec2 scattering_way(uint32_t slot)
{
    return wt_heading2((float)(slot % 4096) * 2.3999632f);
}

WT_INLINE wt_neighbor measure_neighbor(const crowd_look *look, uint32_t place)
{
    wt_vec2 offset = wt_v2(look->grid->x[place] - look->at.x, look->grid->z[place] - look->at.z);
    float distance = wt_length2(offset);
    wt_neighbor found = {.gap = distance - (look->radius + look->radii[place]),
                         .slot = look->grid->ids[place]};
    found.toward = distance > 1e-5f
                       ? wt_scale2(offset, 1 / distance)
                       : wt_unit2(wt_sub2(scattering_way(found.slot), scattering_way(look->walker->slot)));
    WT_PREFETCH(&look->walker->crowd->presences[found.slot]);
    return found;
}

/// Merges the runs into the walker's neighbours. Counting each one's place takes no branch, and so beats
/// sorting so few.
static void note_neighbors(crowd_look *look)
{
    wt_walker *walker = look->walker;
    uint32_t places[LOOK_RUNS * WT_LANES], fresh = 0, count = walker->neighbor_count;
    for (uint32_t run = 0; run < look->run_count; run++)
        for (uint32_t bits = look->runs[run].bits; bits; bits &= bits - 1) {
            places[fresh] = look->runs[run].first + wt_lowest_bit(bits);
            fresh += places[fresh] != walker->place;
        }
    look->run_count = 0;
    wt_neighbor found[LOOK_MOST_FOUND];
    uint64_t keys[LOOK_MOST_FOUND];
    for (uint32_t i = 0; i < count + fresh; i++) {
        found[i] = i < count ? walker->neighbors[i] : measure_neighbor(look, places[i - count]);
        keys[i] = wt_key(found[i].gap, found[i].slot);
    }
    count += fresh;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t nearer = 0;
        for (uint32_t j = 0; j < count; j++)
            nearer += keys[j] < keys[i];
        if (nearer < WT_MAX_NEIGHBORS)
            walker->neighbors[nearer] = found[i];
    }
    walker->neighbor_count = wt_min_uint(count, WT_MAX_NEIGHBORS);
}

static void note_body_on_goal(const crowd_look *look, uint32_t place)
{
    wt_walker *walker = look->walker;
    uint32_t slot = look->grid->ids[place];
    const wt_presence *other = &walker->crowd->presences[slot];
    if (slot == walker->slot || !wt_stands_firm(walker->agent, other))
        return;
    wt_neighbor body = measure_neighbor(look, place);
    float speed = wt_braking_speed(walker->agent, body.gap - look->berth, 0) +
                  wt_max(wt_dot2(other->velocity, body.toward), 0);
    if (wt_key(speed, slot) < wt_key(walker->most_speed, walker->holder)) {
        walker->most_speed = speed;
        walker->holder = slot;
    }
}

/// Works out where it will stop, if that is near.
static void foresee_stop(crowd_look *look)
{
    wt_walker *walker = look->walker;
    const wt_agent *agent = walker->agent;
    look->time_left = look->horizon;
    look->sees_goal = false;
    bool steers = agent->order == WT_ORDER_STEER && agent->steering == WITS_STEER_ARRIVE;
    if (!steers && (agent->corner_count == 0 || agent->order == WT_ORDER_ESCORT))
        return;
    float left = steers ? wt_flat_distance(agent->at, agent->destination) : agent->remaining;
    float gap = steers ? agent->stopping_distance : wt_stopping_gap(agent, walker->size);
    if (left - gap > 2 * look->range)
        return;
    look->to_goal = wt_flat(wt_sub3(wt_agent_goal(agent), look->at));
    look->sees_goal = agent->corner_count <= 1 && left < look->range + walker->size;
    // The end of a trip that keeps moving is no place to stop.
    if (steers ? wt_dot2(agent->drift, agent->drift) > 0.01f
               : (agent->flags & (WT_AGENT_CREEPING | WT_AGENT_PENDING)) || agent->path_age < 0.15f)
        return;
    float speed = wt_length2(agent->velocity), braking = speed * speed / (2 * agent->acceleration + 0.001f);
    bool brakes = steers || (agent->flags & (WT_AGENT_BRAKES | WT_AGENT_RETURNING));
    walker->leeway = brakes ? wt_max(left - gap, braking) : left - gap + braking;
    look->time_left = wt_min(walker->leeway / wt_max(speed, 0.01f), look->horizon);
}

#define WT_KERNEL_FILE "crowd/look.inl"
#include "base/each_backend.inl"

void wt_walker_look(wt_walker *walker)
{
    // By quality: seconds of foresight, and how many bodies it minds.
    static const float horizons[] = {0, 0.75f, 1, 1.25f, 1.5f};
    static const float minded[] = {0, 4, 6, 8, 10};
    wt_crowd *crowd = walker->crowd;
    wt_agent *agent = walker->agent;
    crowd_look look;
    look.walker = walker;
    look.grid = &crowd->grid;
    look.velocity_x = wt_crowd_lane(crowd, WT_LANE_VELOCITY_X);
    look.velocity_z = wt_crowd_lane(crowd, WT_LANE_VELOCITY_Z);
    look.radii = wt_crowd_lane(crowd, WT_LANE_RADIUS);
    look.tops = wt_crowd_lane(crowd, WT_LANE_TOP);
    look.priorities = wt_crowd_lane(crowd, WT_LANE_PRIORITY);
    look.priority = agent->priority;
    look.at = wt_v3(crowd->grid.x[walker->place], crowd->grid.y[walker->place], crowd->grid.z[walker->place]);
    look.velocity = agent->velocity;
    look.radius = walker->radius;
    look.top = look.at.y + walker->height;
    look.berth = 0.2f * walker->size;
    look.horizon = horizons[agent->avoidance];
    look.alarm = wt_v2(0, 0);
    look.run_count = 0;

    // Two may close in by half the gap each, so any body that could limit this step is a neighbour.
    float fastest =
        wt_max(agent->speed, wt_length2(agent->velocity)) + fabsf(agent->shove.x) + fabsf(agent->shove.z);
    look.touch = wt_max(2 * walker->size, 2 * fastest * walker->dt);
    float farthest = wt_max(0.75f * look.horizon * agent->speed, look.touch);
    bool walks = crowd->presences[walker->slot].bearing == WT_BEARING_WALKS;
    look.sight = walks ? wt_clamp(agent->sight, look.touch, farthest) : look.touch;
    look.range = look.sight + look.radius + crowd->largest_radius;

    foresee_stop(&look);
    WT_DISPATCH(crowd->env, look_about)(&look);
    note_neighbors(&look);
    walker->alarm = look.alarm;
    // Choosing the nearest few would cost more than the sweep. Its sight closes in on them instead.
    float change = look.seen > minded[agent->avoidance] + 1 ? -2.0f : 2.0f;
    agent->sight = walks ? look.sight * (1 + change * walker->dt) : farthest;
}

float wt_walker_count_arrived(const wt_walker *walker, float range)
{
    const wt_crowd *crowd = walker->crowd;
    wt_vec2 goal = wt_flat(walker->agent->destination);
    wt_vec2 end = wt_flat(wt_corners_of(crowd, walker->agent)[walker->agent->corner_count - 1].at);
    int64_t sum = 0; // in 256ths, which add up the same in any order
    for (wt_grid_walk walk = wt_grid_near(&crowd->grid, end, range); wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            const wt_presence *other = &crowd->presences[crowd->grid.ids[i]];
            if (wt_distance2(other->goal, goal) < 1.8f * walker->size &&
                wt_distance2(wt_v2(crowd->grid.x[i], crowd->grid.z[i]), end) < range)
                sum += wt_round_int(256 * wt_square(other->radius / walker->size));
        }
    return (float)sum / 256;
}
