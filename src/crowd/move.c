// The step in which agents steer, avoid and move.
#include "crowd/walker.h"

#define MOVE_GRAIN 128
#define MOVE_PREFETCH 6           // agents ahead
#define MOVE_LONGEST_STEP 0.1001f // s: a longer step is cut into pieces, since avoidance sees only so far
#define MOVE_SHORTEST_STEP 1e-6f  // s: much shorter, and speeds found by dividing by it would overflow
#define MOVE_CHECK_INTERVAL 0.5f  // s between looks over its path
#define MOVE_LONGEST_CHECK_INTERVAL 3.0f // s: in a far tier
#define MOVE_CHECK_SPREAD 0.4f // the share by which that differs among agents, or all would check in one step
#define MOVE_FRESH_PUSH 0.3f   // s of peace, after which a push has it check for a corridor at once
#define MOVE_LEAST_EASING 2.0f // m/s at which even a slow agent is eased off ground that was taken
#define MOVE_INSISTENCE (2 * WT_PATIENCE)    // s stalled, after which it no longer defers to size
#define MOVE_VEHICLE_BULK (1.1f * WT_LARGER) // a vehicle counts as larger than a walker of its size

typedef struct crowd_move {
    wt_crowd *crowd;
    float dt;
} crowd_move;

/// Sets `wanted` and `right_of_way` by its order, as if nobody were in the way.
static void pursue_order(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    (agent->mode == WT_MODE_STEERING ? wt_walker_steer : wt_walker_follow)(walker);
    if (agent->flock && !wt_agent_waits(agent))
        wt_walker_flock(walker);
    if (walker->top_speed < agent->speed) {
        walker->wanted = wt_limit2(walker->wanted, walker->top_speed);
        agent->desired = wt_limit2(agent->desired, walker->top_speed);
    }
    if (wt_agent_walks_forward(agent))
        wt_walker_keep_forward(walker);
}

static void give_way(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    bool gives_way = walker->crowd->views[walker->slot].mobility != WT_BODY_FIXED;
    if (agent->back_up > 0) // those behind a vehicle must let it get round
        wt_walker_take_role(walker, WT_ROLE_LEAVING, agent->tiebreak);
    // Size does not count against those who clear a passage, nor for ever against one who is blocked.
    if (walker->right_of_way.role >= WT_ROLE_WALKING && agent->stalled < MOVE_INSISTENCE)
        walker->right_of_way.bulk = walker->size * (wt_agent_drives(agent) ? MOVE_VEHICLE_BULK : 1);
    if (gives_way)
        wt_walker_avoid_obstacles(walker);
    walker->unhindered = walker->wanted;
    if (gives_way && walker->neighbor_count > 0)
        wt_walker_yield(walker);
    agent->wanted = walker->wanted;
    agent->right_of_way = walker->right_of_way;
    if (wt_walker_has_cause(walker))
        agent->returns = 0;
    if (walker->yielding && (walker->checks || agent->since_yield > MOVE_FRESH_PUSH) &&
        agent->mode != WT_MODE_WALKING)
        wt_walker_check_corridor(walker);
    agent->since_yield = walker->yielding ? 0 : wt_min(agent->since_yield + walker->elapsed, WT_YIELD_MEMORY);
}

static void walk_on_ground(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    bool parting = agent->parting_time > 0;
    walker->top_speed =
        agent->speed * walker->crowd->area_speeds[walker->mesh->polys.items[agent->poly].area];
    walker->stride_speed = wt_walker_stride_speed(walker);
    bool avoids = agent->avoidance != WITS_AVOIDANCE_NONE && !parting;
    if (avoids && walker->looks)
        wt_walker_find_neighbors(walker);
    else if (avoids)
        wt_walker_find_contacts(walker);
    if (walker->piled && agent->speed > 0 && agent->acceleration > 0)
        walker->crowd->requests[walker->slot] |= WT_REQUEST_PARTING | WT_REQUEST_PILE_SEARCH;
    bool held = agent->stopped || parting || walker->piled ||
                wt_dot3(agent->ease, agent->ease) > wt_square(walker->size);

    agent->desired = wt_v2(0, 0);
    if (parting)
        wt_walker_part(walker);
    else if (!held)
        pursue_order(walker);
    if (walker->looks)
        give_way(walker);
    else
        walker->unhindered = walker->wanted;
    bool nimble = agent->acceleration * walker->dt >= agent->speed;
    if (held || !nimble || !wt_walker_dash(walker))
        wt_walker_advance(walker);
    if (!held)
        wt_walker_progress(walker);
}

static void ease_body(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    float left = wt_length3(agent->ease), stride = wt_max(agent->speed, MOVE_LEAST_EASING) * walker->dt;
    agent->ease = left > stride ? wt_scale3(agent->ease, 1 - stride / left) : wt_v3(0, 0, 0);
}

/// Returns whether it is moving.
static bool take_agent_turn(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    wt_actors *actors = walker->crowd->actors;
    wits_vec3 *position = &actors->positions[walker->slot];
    wits_vec3 before = *position;
    wt_vec2 direction = wt_v2(0, 0);
    bool placed = agent->update_position;
    bool by_itself = !wt_agent_on_link(agent) && wt_is_zero2(agent->knockback) && !wt_agent_eased(agent);
    if (wt_agent_on_link(agent)) {
        direction = wt_crossing_heading(&agent->crossing, agent->at);
        placed = agent->auto_cross;
        wt_walker_cross(walker);
        if (agent->crossing.motion == WITS_MOTION_TELEPORT)
            before = *position;
    } else if (walker->mesh) {
        before = wt_agent_feet(agent);
        if (wt_agent_eased(agent))
            ease_body(walker);
        walk_on_ground(walker);
        direction = wt_walker_heading(walker);
        if (placed)
            *position = wt_agent_feet(agent);
    } else {
        agent->velocity = agent->wanted = agent->desired = agent->knockback = wt_v2(0, 0);
        agent->at = wt_agent_feet(agent);
        agent->ease = wt_v3(0, 0, 0);
    }
    if (placed) {
        wits_vec3 velocity = wt_scale3(wt_sub3(*position, before), 1 / walker->dt);
        // Far from the origin, its own figure is much finer than a difference of positions.
        actors->velocities[walker->slot] =
            by_itself ? wt_lift(wt_scale2(agent->velocity, agent->ground_share), velocity.y) : velocity;
    }
    bool turns = agent->update_facing && wt_walker_turn(walker, direction);
    wt_walker_end_turn(walker, !by_itself || turns);
    WT_ASSERT(wt_agent_is_consistent(walker->crowd, agent) && wt_finite3(agent->at));
    return !wt_slower_than(agent->velocity, WT_AT_REST);
}

/// Agents go in the order of the grid, so the ground and the neighbours are in the cache. Their own records
/// are then scattered, and are sent for ahead. GCC drops a call that only prefetches, unless it is inlined.
WT_INLINE void prefetch_agents(const wt_crowd *crowd, const uint32_t *places)
{
    uint32_t slot = crowd->grid.ids[places[MOVE_PREFETCH]];
    wt_prefetch_bytes(&crowd->agents[slot].back_up, sizeof(wt_agent) - offsetof(wt_agent, back_up));
    WT_PREFETCH(&crowd->actors->positions[slot]);
    WT_PREFETCH(&crowd->actors->velocities[slot]);
    WT_PREFETCH(&crowd->actors->facings[slot]);
    WT_PREFETCH(&crowd->first_notes[slot]);
    wt_prefetch_bytes(&crowd->views[slot], sizeof *crowd->views);
    WT_PREFETCH(&crowd->actors->bodies[slot].tier);
    WT_PREFETCH(&crowd->owed[slot]);
    const wt_agent *nearer = &crowd->agents[crowd->grid.ids[places[MOVE_PREFETCH / 2]]];
    if (nearer->corner_count > 0)
        wt_prefetch_bytes(nearer->next_corner, sizeof *nearer->next_corner);
}

/// Readies the walker for the agent at a place in the grid. `neighbors` is large, and is left as it is.
static void start_turn(wt_walker *walker, uint32_t place, float dt)
{
    wt_crowd *crowd = walker->crowd;
    uint32_t slot = crowd->grid.ids[place];
    wt_agent *agent = &crowd->agents[slot];
    const wt_body_view *view = &crowd->views[slot];
    walker->agent = agent;
    walker->slot = slot;
    walker->place = place;
    walker->tier = wt_actor_tier(crowd->actors, slot);
    walker->dt = dt + crowd->owed[slot];
    crowd->owed[slot] = 0;
    walker->mesh = wt_agent_land(crowd, slot);
    walker->areas = wt_filter_of(crowd, agent)->areas;
    walker->enemies = crowd->actors->hostile[view->team];
    walker->radius = view->radius;
    walker->height = view->height;
    walker->size = wt_agent_size(view->radius);
    walker->wanted = walker->repulsion = wt_v2(0, 0);
    wt_walker_take_role(walker, WT_ROLE_STANDING, 0);
    walker->yielding = walker->turning = walker->piled = walker->walled = walker->near_sleeper =
        walker->obstructed = false;
    walker->neighbor_count = 0;
    walker->stop_distance = walker->most_speed = WT_FAR;
    walker->goal_blocker = WT_NONE;
    walker->elapsed = agent->since_look + walker->dt;
    walker->looks = wt_walker_must_look(walker);
    agent->since_look = walker->looks ? 0 : walker->elapsed;
    agent->next_check -= walker->dt;
    walker->checks = walker->looks && agent->next_check <= 0;
    if (walker->checks)
        agent->next_check = wt_min(MOVE_CHECK_INTERVAL * wt_tier_slowdown(crowd->actors, walker->tier),
                                   MOVE_LONGEST_CHECK_INTERVAL) *
                            (1 + MOVE_CHECK_SPREAD * (agent->tiebreak - 0.5f));
}

static void move_agents(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    const crowd_move *move = job;
    wt_crowd *crowd = move->crowd;
    wt_walker walker = {.crowd = crowd, .worker = worker};
    uint32_t moving = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (i + MOVE_PREFETCH < end)
            prefetch_agents(crowd, crowd->bodies.items + i);
        start_turn(&walker, crowd->bodies.items[i], move->dt);
        moving += take_agent_turn(&walker);
    }
    crowd->workers[worker].moving += moving;
}

bool wt_crowd_move(wt_crowd *crowd, float dt, wits_world_stats *stats)
{
    if (crowd->capacity == 0)
        return true;
    int32_t pieces = wt_floor_int(dt / MOVE_LONGEST_STEP) + 1;
    crowd_move move = {crowd, wt_max(dt / (float)pieces, MOVE_SHORTEST_STEP)};
    bool ok = true;
    for (int32_t piece = 0; piece < pieces; piece++) {
        wt_crowd_survey(crowd);
        wt_crowd_rouse(crowd, move.dt);
        wt_crowd_part_piles(crowd);
        ok &= wt_crowd_update_chokepoints(crowd, move.dt);
        ok &= wt_crowd_update_passing_places(crowd, move.dt);
        wt_crowd_update_transits(crowd, move.dt);
        wt_crowd_update_links(crowd, move.dt);
        ok &= wt_crowd_note_obstacles(crowd);
        for (uint32_t i = 0; i < crowd->env->workers; i++)
            crowd->workers[i].moving = 0;
        crowd->workers[0].moving = wt_crowd_list_turns(crowd, move.dt);
        wt_parallel_for(crowd->env, crowd->bodies.count, MOVE_GRAIN, move_agents, &move);
        wt_events_gather(crowd->events);
    }
    for (uint32_t i = 0; i < crowd->env->workers; i++) {
        stats->agents_moving += crowd->workers[i].moving;
        ok &= !crowd->workers[i].scratch.failed;
        crowd->workers[i].scratch.failed = false;
    }
    return ok;
}
