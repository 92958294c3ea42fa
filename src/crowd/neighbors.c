// The search for neighbours: an agent scans the cells round it for the bodies that it may touch, and for the
// collisions that are due.
#include "base/lanes.h"
#include "crowd/walker.h"

#define SCAN_BATCHES 8
#define SCAN_MOST_FOUND (WT_MAX_NEIGHBORS + (SCAN_BATCHES + 1) * WT_LANES) // with room to fill the last lanes

#define SCAN_TOUCH 2.0f        // sizes: the least gap within which a body is a neighbour
#define SCAN_BERTH 0.2f        // sizes: the gap that it likes to pass by
#define SCAN_RANGE_SHARE 0.75f // of what it walks within its horizon: the furthest that it looks
#define SCAN_RANGE_RATE 2.0f   // 1/s at which its range grows or shrinks
#define SCAN_NOWHERE 1e15f     // m
#define SCAN_SAME_SPOT 1e-5f   // m
#define SCAN_PILED                                                                                           \
    (1.2f * WT_MOST_OVERLAP)     // m of overlap that count towards a pile: more than walking leads to
#define SCAN_SETTLED_PATH 0.15f  // s: the end of a younger path may be one that keeps moving
#define SCAN_LEAST_CLOSING 0.01f // m2/s: the least product of distance and speed of approach that counts
#define SCAN_SOONEST 0.1f        // s added to the time to a collision, so that the repulsion stays finite
#define SCAN_GRAZING 0.5f        // m/s of approach at which the repulsion has half its strength
#define SCAN_PRIORITY_SHARE 0.1f // of the swerving, for the one of two with the better priority
#define SCAN_GOAL_LAG 0.05f      // s2: a goal may be where a moving body was the root of this ago

/// Eight places in the grid, with a bit for each body that is within touch.
typedef struct scan_batch {
    uint32_t first, bits;
} scan_batch;

typedef struct neighbor_scan {
    wt_walker *walker;
    const wt_grid *grid;
    const wt_body_lanes *lanes;
    wits_vec3 at;
    wt_vec2 velocity;
    float radius, top, priority;
    float berth;        // m
    float sight, touch; // gaps within which it foresees collisions, and within which a body is a neighbour
    float range;        // within which the centres of all those lie
    float horizon;      // s
    float time_left;    // the horizon, or less if it will have stopped by then
    wt_vec2 to_goal;
    bool sees_goal;

    wt_vec2 repulsion;
    float seen; // how many are in sight, itself included
    uint32_t batch_count;
    scan_batch batches[SCAN_BATCHES];
} neighbor_scan;

/// A direction of its own for each of those who stand on one spot.
static wt_vec2 scattering_direction(uint32_t slot)
{
    uint64_t bits = wt_scramble(slot + 1);
    return wt_v2((float)(bits & 0xffff) - 32767.5f, (float)(bits >> 16 & 0xffff) - 32767.5f);
}

/// The bodies within touch, by field.
typedef struct scan_finds {
    float x[SCAN_MOST_FOUND], z[SCAN_MOST_FOUND]; // where each is, and then the direction to it
    float radii[SCAN_MOST_FOUND], gaps[SCAN_MOST_FOUND];
    int32_t slots[SCAN_MOST_FOUND];
    uint32_t asleep; // whether any is
} scan_finds;

WT_INLINE void add_find(const neighbor_scan *scan, scan_finds *finds, uint32_t index, uint32_t place)
{
    uint32_t slot = scan->grid->ids[place];
    finds->x[index] = scan->grid->x[place];
    finds->z[index] = scan->grid->z[place];
    finds->radii[index] = scan->lanes->radii[place];
    finds->slots[index] = (int32_t)slot;
    finds->asleep |= scan->lanes->asleep[place];
    WT_PREFETCH(&scan->walker->crowd->views[slot]);
}

/// Empties the batches, and takes the neighbours that it has so far too. Returns the count.
WT_INLINE uint32_t list_finds(neighbor_scan *scan, scan_finds *finds)
{
    const wt_walker *walker = scan->walker;
    uint32_t count = finds->asleep = 0;
    for (; count < walker->neighbor_count; count++)
        add_find(scan, finds, count, walker->crowd->cells[walker->neighbors[count].slot].place);
    for (const scan_batch *batch = scan->batches; batch < scan->batches + scan->batch_count; batch++)
        for (uint32_t bits = batch->bits; bits; bits &= bits - 1)
            add_find(scan, finds, count++, batch->first + wt_lowest_bit(bits));
    scan->batch_count = 0;
    return count;
}

static void scatter_from(const wt_walker *walker, scan_finds *finds, uint32_t index)
{
    wt_vec2 toward = wt_unit2(
        wt_sub2(scattering_direction((uint32_t)finds->slots[index]), scattering_direction(walker->slot)));
    finds->x[index] = toward.x;
    finds->z[index] = toward.z;
}

static void note_body_on_goal(const neighbor_scan *scan, uint32_t place)
{
    wt_walker *walker = scan->walker;
    uint32_t slot = scan->grid->ids[place];
    const wt_body_view *other = &walker->crowd->views[slot];
    if (slot == walker->slot || !wt_stands_firm(walker->agent, other))
        return;
    wt_vec2 offset = wt_v2(scan->grid->x[place] - scan->at.x, scan->grid->z[place] - scan->at.z);
    float gap = wt_length2(offset) - (scan->radius + other->radius);
    float speed = wt_braking_speed(walker->agent, gap - scan->berth, 0) +
                  wt_max(wt_dot2(other->velocity, wt_unit2(offset)), 0);
    if (wt_key(speed, slot) < wt_key(walker->most_speed, walker->goal_blocker)) {
        walker->most_speed = speed;
        walker->goal_blocker = slot;
    }
}

/// Works out where the walker will stop, if that is near.
static void foresee_stop(neighbor_scan *scan)
{
    wt_walker *walker = scan->walker;
    const wt_agent *agent = walker->agent;
    scan->time_left = scan->horizon;
    scan->sees_goal = false;
    bool steers = agent->order == WT_ORDER_STEER && agent->steering == WITS_STEER_ARRIVE;
    if (!steers && (agent->corner_count == 0 || agent->order == WT_ORDER_ESCORT))
        return;
    float left = steers ? wt_flat_distance(agent->at, agent->destination) : agent->remaining;
    float gap = steers ? agent->stopping_distance : wt_stopping_gap(agent, walker->size);
    if (left - gap > 2 * scan->range)
        return;
    scan->to_goal = wt_flat(wt_sub3(wt_agent_goal(agent), scan->at));
    scan->sees_goal = agent->corner_count <= 1 && left < scan->range + walker->size;
    // The end of a trip that keeps moving is no place to stop.
    if (steers ? !wt_slower_than(agent->order_velocity, WT_AT_REST)
               : agent->need != WT_NEED_NOTHING || agent->path_age < SCAN_SETTLED_PATH)
        return;
    float speed = wt_length2(agent->velocity), braking = speed * speed / (2 * agent->acceleration + 0.001f);
    bool brakes = steers || agent->auto_braking || wt_agent_goes_home(agent);
    walker->stop_distance = brakes ? wt_max(left - gap, braking) : left - gap + braking;
    scan->time_left = wt_min(walker->stop_distance / wt_max(speed, 0.01f), scan->horizon);
}

#define WT_KERNEL_FILE "crowd/neighbors.inl"
#include "base/each_backend.inl"

static void start_scan(neighbor_scan *scan, wt_walker *walker)
{
    const wt_crowd *crowd = walker->crowd;
    scan->walker = walker;
    scan->grid = &crowd->grid;
    scan->lanes = &crowd->lanes;
    scan->priority = walker->agent->priority;
    scan->at =
        wt_v3(crowd->grid.x[walker->place], crowd->grid.y[walker->place], crowd->grid.z[walker->place]);
    scan->velocity = walker->agent->velocity;
    scan->radius = walker->radius;
    scan->top = scan->at.y + walker->height;
    scan->berth = SCAN_BERTH * walker->size;
    scan->batch_count = 0;
}

/// False if the walker is in a pile. The scan may then have stopped early, so nothing that it found counts.
static bool finish_scan(neighbor_scan *scan)
{
    wt_walker *walker = scan->walker;
    if (scan->batch_count > 0)
        WT_DISPATCH(walker->crowd->env, merge_neighbors)(scan);
    if (!walker->piled)
        return true;
    walker->neighbor_count = 0;
    walker->goal_blocker = WT_NONE;
    walker->most_speed = WT_FAR;
    return false;
}

void wt_walker_find_neighbors(wt_walker *walker)
{
    // By quality: seconds of foresight, and how many bodies it likes to have in sight.
    static const float horizons[] = {0, 0.75f, 1, 1.25f, 1.5f};
    static const float in_sight[] = {0, 4, 6, 8, 10};
    wt_crowd *crowd = walker->crowd;
    wt_agent *agent = walker->agent;
    neighbor_scan scan;
    start_scan(&scan, walker);
    scan.horizon = horizons[agent->avoidance];

    // Two may close in by half the gap each, so any body that could limit this step is a neighbour.
    float fastest = wt_max(walker->stride_speed, wt_length2(agent->velocity)) + fabsf(agent->knockback.x) +
                    fabsf(agent->knockback.z);
    scan.touch = wt_max(SCAN_TOUCH * walker->size, 2 * fastest * walker->dt);
    if (wt_agent_drives(agent)) { // it needs room to brake in, and to swerve by its own width
        float swerving = sqrtf(4 * agent->turn_radius * walker->size);
        scan.touch += swerving + wt_square(agent->speed) / (2 * agent->acceleration + 1);
        scan.horizon += wt_min(swerving / (agent->speed + 1), scan.horizon);
    }
    float farthest = wt_max(SCAN_RANGE_SHARE * scan.horizon * agent->speed, scan.touch);
    bool walks = crowd->views[walker->slot].mobility == WT_BODY_WALKS;
    scan.sight = walks ? wt_clamp(agent->neighbor_range, scan.touch, farthest) : scan.touch;
    scan.range = scan.sight + scan.radius + crowd->largest_radius;

    foresee_stop(&scan);
    WT_DISPATCH(crowd->env, scan_ahead)(&scan);
    if (!finish_scan(&scan))
        return;
    walker->repulsion = scan.repulsion;
    // Choosing the nearest few would cost more than the scan. Its range closes in on them instead.
    float rate = scan.seen > in_sight[agent->avoidance] + 1 ? -SCAN_RANGE_RATE : SCAN_RANGE_RATE;
    agent->neighbor_range = walks ? scan.sight * (1 + rate * walker->elapsed) : farthest;
}

void wt_walker_find_contacts(wt_walker *walker)
{
    neighbor_scan scan;
    start_scan(&scan, walker);
    const wt_agent *agent = walker->agent;
    float speed = wt_length2(agent->velocity);
    scan.touch = 2 * wt_min(speed + agent->acceleration * walker->dt, wt_max(walker->stride_speed, speed)) *
                 walker->dt;
    scan.range = scan.touch + scan.radius + walker->crowd->largest_radius;
    WT_DISPATCH(walker->crowd->env, scan_for_contacts)(&scan);
    finish_scan(&scan);
}
