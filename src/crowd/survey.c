// The survey: before anyone moves, what others may know of each body is copied, and sorted into a grid.
//
// Only the bodies that have changed are copied again. They keep their places in the grid until one has
// drifted too far from its cell, so a crowd that sleeps costs nothing here. No result depends on the grid's
// layout.
#include "crowd/state.h"

#define SURVEY_GRAIN 512
#define SURVEY_PREFETCH 20     // bodies ahead
#define SURVEY_NOWHERE 1e15f   // m
#define SURVEY_ARRIVING 4.0f   // m from its destination
#define SURVEY_CELL 8.0f       // mean radii
#define SURVEY_LEAST_CELL 0.5f // m
#define SURVEY_MOST_DRIFT 0.5f // cells: more than a stride in a far tier
#define SURVEY_BUSY_SHARE 3    // if one body in this many has changed, a new grid is cheaper than a loose one

wt_mobility wt_mobility_of(const wt_crowd *crowd, uint32_t slot)
{
    if (!wt_actor_exists(crowd->actors, slot) || wt_actor_dead(crowd->actors, slot))
        return WT_BODY_ABSENT;
    const wt_agent *agent = &crowd->agents[slot];
    if (agent->mode == WT_MODE_NONE || agent->poly == WT_NONE || wt_agent_on_link(agent) ||
        agent->avoidance == WITS_AVOIDANCE_NONE || agent->speed == 0 || agent->acceleration == 0)
        return WT_BODY_FIXED;
    if (wt_agent_busy(agent) && !agent->stopped)
        return WT_BODY_WALKS;
    return agent->step_aside ? WT_BODY_STANDS : WT_BODY_FIXED;
}

/// Returns where the body stands.
WT_INLINE wits_vec3 view_body(const wt_crowd *crowd, uint32_t slot, wt_body_view *view)
{
    const wt_actors *actors = crowd->actors;
    const wt_agent *agent = &crowd->agents[slot];
    bool grounded = agent->mode != WT_MODE_NONE && agent->poly != WT_NONE;
    *view = (wt_body_view){.velocity = grounded ? agent->velocity : wt_flat(actors->velocities[slot]),
                           .wanted = agent->wanted,
                           .desired = agent->desired,
                           .radius = actors->bodies[slot].radius,
                           .height = actors->bodies[slot].height,
                           .right_of_way = agent->right_of_way,
                           .mobility = (uint8_t)wt_mobility_of(crowd, slot),
                           .priority = agent->priority,
                           .arriving = agent->mode == WT_MODE_WALKING && agent->remaining < SURVEY_ARRIVING,
                           .drives = wt_agent_drives(agent),
                           .asleep = crowd->rest[slot] & WT_REST_ASLEEP,
                           .goal = wt_v2(SURVEY_NOWHERE, SURVEY_NOWHERE),
                           .flock = agent->flock,
                           .followed = agent->order == WT_ORDER_FOLLOW ? (uint32_t)agent->target : WT_NONE,
                           .team = actors->bodies[slot].team};
    if (agent->outcome != WT_OUTCOME_NONE)
        view->goal = wt_flat(agent->destination);
    if (wt_agent_on_link(agent)) // it only holds its landing place
        view->velocity = wt_v2(0, 0);
    if (view->mobility == WT_BODY_FIXED) {
        view->wanted = view->velocity;
        view->right_of_way = wt_right_of_way_for(0, WT_ROLE_FIXED, 0);
    }
    return grounded ? agent->at : actors->positions[slot];
}

WT_INLINE void prefetch_body(const wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_prefetch_bytes(&agent->at, offsetof(wt_agent, dodge) - offsetof(wt_agent, at));
    wt_prefetch_bytes(&agent->remaining, sizeof *agent - offsetof(wt_agent, remaining));
    wt_prefetch_bytes(&crowd->views[slot], sizeof *crowd->views);
    WT_PREFETCH(&crowd->actors->bodies[slot]);
    WT_PREFETCH(&crowd->cells[slot]);
}

static void view_listed_bodies(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    wt_crowd *crowd = job;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t slot = crowd->bodies.items[i];
        prefetch_body(crowd, crowd->bodies.items[wt_min_uint(i + SURVEY_PREFETCH, end - 1)]);
        crowd->spots[slot] = view_body(crowd, slot, &crowd->views[slot]);
        crowd->rest[slot] |= WT_REST_VIEWED;
        if (wt_takes_no_turns(crowd, slot) && !(crowd->rest[slot] & WT_REST_ASLEEP))
            crowd->requests[slot] |= WT_REQUEST_ROUSE;
    }
}

/// Takes the crowd's arrays as a copy, which the compiler need not read again after each store.
WT_INLINE void fill_lane(wt_body_lanes lanes, uint32_t place, float y, const wt_body_view *view)
{
    lanes.velocity_x[place] = view->velocity.x;
    lanes.velocity_z[place] = view->velocity.z;
    lanes.radii[place] = view->radius;
    lanes.tops[place] = y + view->height;
    lanes.priorities[place] = (float)(view->mobility == WT_BODY_FIXED ? -1 : view->priority);
    lanes.asleep[place] = view->asleep;
}

static void fill_lanes(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const wt_crowd *crowd = job;
    const wt_body_view *views = crowd->views;
    wt_body_cell *cells = crowd->cells;
    wt_body_lanes lanes = crowd->lanes;
    wt_grid grid = crowd->grid;
    for (uint32_t place = begin; place < end; place++) {
        uint32_t slot = grid.ids[place];
        wt_prefetch_bytes(&views[grid.ids[wt_min_uint(place + 2 * SURVEY_PREFETCH, end - 1)]], sizeof *views);
        fill_lane(lanes, place, grid.y[place], &views[slot]);
        cells[slot] = (wt_body_cell){wt_v2(grid.x[place], grid.z[place]), place};
    }
}

static void rebuild_grid(wt_crowd *crowd)
{
    uint32_t count = 0;
    float largest = 0, sum = 0;
    for (uint32_t slot = 0; slot < wt_actors_span(crowd->actors); slot++) {
        const wt_body *body = &crowd->actors->bodies[slot];
        if (!wt_actor_exists(crowd->actors, slot) || body->health <= 0)
            continue;
        crowd->bodies.items[count++] = slot;
        largest = wt_max(largest, body->radius);
        sum += body->radius;
    }
    crowd->largest_radius = largest;
    crowd->drift = 0;
    float cell = wt_max(SURVEY_CELL * sum / (float)wt_max_uint(count, 1), SURVEY_LEAST_CELL);
    wt_grid_build(crowd->env, &crowd->grid, crowd->spots, crowd->bodies.items, count,
                  cell); // it has its room
    wt_parallel_for(crowd->env, count, SURVEY_GRAIN, fill_lanes, crowd);
}

/// Moves the listed bodies within the grid as it is laid out. False if it must be rebuilt.
static bool refit_grid(wt_crowd *crowd)
{
    wt_grid *grid = &crowd->grid;
    if (crowd->bodies.count > grid->count / SURVEY_BUSY_SHARE)
        return false;
    for (uint32_t i = 0; i < crowd->bodies.count; i++) {
        uint32_t slot = crowd->bodies.items[i], place = wt_place_in_grid(crowd, slot);
        if ((place == WT_NONE) != (crowd->views[slot].mobility == WT_BODY_ABSENT))
            return false;
        if (place == WT_NONE)
            continue;
        wits_vec3 at = crowd->spots[slot];
        wt_vec2 moved = wt_sub2(wt_flat(at), crowd->cells[slot].sorted_at);
        crowd->drift = wt_max(crowd->drift, wt_max(fabsf(moved.x), fabsf(moved.z)));
        if (crowd->drift * grid->per_metre > SURVEY_MOST_DRIFT)
            return false;
        crowd->largest_radius = wt_max(crowd->largest_radius, crowd->views[slot].radius);
        grid->x[place] = at.x, grid->y[place] = at.y, grid->z[place] = at.z;
        fill_lane(crowd->lanes, place, at.y, &crowd->views[slot]);
    }
    return true;
}

/// Whoever changes a body must wake it, or others would go by an old view until the next load.
static bool views_are_current(const wt_crowd *crowd)
{
    for (uint32_t place = 0; place < crowd->grid.count; place++) {
        wt_body_view view;
        uint32_t slot = crowd->grid.ids[place];
        wits_vec3 at = view_body(crowd, slot, &view), spot = crowd->spots[slot];
        if (memcmp(&view, &crowd->views[slot], offsetof(wt_body_view, asleep) + 1) != 0 || at.x != spot.x ||
            at.y != spot.y || at.z != spot.z)
            return false;
    }
    return true;
}

/// An actor that is created in a vacant slot must be viewed, though nothing has told the crowd of it.
static void wake_newcomers(wt_crowd *crowd)
{
    for (uint32_t slot = 0; slot < wt_actors_span(crowd->actors); slot++)
        if ((crowd->rest[slot] & WT_REST_VACANT) && wt_actor_exists(crowd->actors, slot))
            wt_agent_wake(crowd, slot);
    crowd->created = crowd->actors->created;
}

void wt_crowd_survey(wt_crowd *crowd)
{
    if (crowd->created != crowd->actors->created || crowd->drift == WT_FAR)
        wake_newcomers(crowd);
    wt_crowd_list_restless(crowd, WT_REST_VIEWED);
    wt_parallel_for(crowd->env, crowd->bodies.count, SURVEY_GRAIN, view_listed_bodies, crowd);
    if (crowd->drift == WT_FAR || (crowd->bodies.count > 0 && !refit_grid(crowd)))
        rebuild_grid(crowd);
    WT_ASSERT(views_are_current(crowd));
}
