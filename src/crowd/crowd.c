// The crowd's memory, and the settings of its agents.
#include "crowd/state.h"

#define CROWD_PADDING 24 // slots past the last, for the loops that read many at once

// Reserved at the start, so that the first steps do not allocate.
#define CROWD_FIRST_CHOKEPOINTS 16
#define CROWD_FIRST_PARKINGS 64

wt_crowd *wt_crowd_create(wt_crowd_setting setting)
{
    static const char *const words[WT_CROWD_WORDS] = {"goal_off_mesh", "start_off_mesh", "cut_off",
                                                      "masked_area",   "path_broken",    "ground_taken",
                                                      "no_ground"};
    wt_crowd *crowd = WT_NEW(setting.env, wt_crowd, 1);
    if (!crowd)
        return NULL;
    *crowd = (wt_crowd){.env = setting.env,
                        .actors = setting.actors,
                        .events = setting.events,
                        .level = setting.level,
                        .meshes = setting.meshes,
                        .decks = setting.decks,
                        .jobs = setting.jobs,
                        .route_blocks.arena.env = setting.env,
                        .def = wits_default_crowd_def(),
                        .plain_filter = wits_default_filter(),
                        .workers = WT_NEW(setting.env, wt_crowd_worker, setting.env->workers)};
    wt_planner_init(&crowd->planner, setting.env);
    for (uint32_t area = 0; area < WITS_MAX_AREAS; area++)
        crowd->area_speeds[area] = 1;
    bool made = crowd->workers && wt_crowd_reserve(crowd, setting.actors->capacity);
    for (uint32_t i = 0; made && i < crowd->env->workers; i++)
        crowd->workers[i].scratch.env = crowd->env;
    made = made && wt_array_reserve(crowd->env, &crowd->chokepoints, CROWD_FIRST_CHOKEPOINTS) &&
           wt_array_reserve(crowd->env, &crowd->parkings, CROWD_FIRST_PARKINGS);
    for (uint32_t i = 0; made && i < WT_CROWD_WORDS; i++)
        made = wt_word(crowd->events, words[i], &crowd->words[i], NULL) == WITS_OK;
    if (made)
        return crowd;
    wt_crowd_destroy(crowd);
    return NULL;
}

void wt_crowd_destroy(wt_crowd *crowd)
{
    if (!crowd)
        return;
    wt_env *env = crowd->env;
    for (uint32_t i = 0; crowd->workers && i < env->workers && crowd->workers[i].scratch.env; i++)
        wt_nav_scratch_free(&crowd->workers[i].scratch);
    wt_planner_free(&crowd->planner);
    wt_arena_free(&crowd->route_blocks.arena);
    void *blocks[] = {crowd->workers,
                      crowd->agents,
                      crowd->requests,
                      crowd->rest,
                      crowd->owed,
                      crowd->cells,
                      crowd->due,
                      crowd->spots,
                      crowd->views,
                      crowd->first_notes,
                      crowd->near_chokepoint,
                      crowd->lanes.velocity_x,
                      crowd->lanes.velocity_z,
                      crowd->lanes.radii,
                      crowd->lanes.tops,
                      crowd->lanes.priorities,
                      crowd->lanes.asleep,
                      crowd->chokepoints.items,
                      crowd->parkings.items,
                      crowd->groups.items,
                      crowd->match_points.items,
                      crowd->routes,
                      crowd->requesters.items,
                      crowd->bodies.items,
                      crowd->obstacles.items,
                      crowd->notes.items};
    for (uint32_t i = 0; i < WT_COUNT(blocks); i++)
        wt_free(env, blocks[i]);
    wt_intern_pool_free(env, &crowd->filters);
    wt_intern_pool_free(env, &crowd->flocks);
    wt_grid_free(env, &crowd->grid);
    wt_free(env, crowd);
}

static bool reserve_lanes(wt_env *env, wt_body_lanes *lanes, size_t count)
{
    return WT_RESIZE(env, lanes->velocity_x, count) && WT_RESIZE(env, lanes->velocity_z, count) &&
           WT_RESIZE(env, lanes->radii, count) && WT_RESIZE(env, lanes->tops, count) &&
           WT_RESIZE(env, lanes->priorities, count) && WT_RESIZE(env, lanes->asleep, count);
}

bool wt_crowd_reserve(wt_crowd *crowd, uint32_t capacity)
{
    if (capacity <= crowd->capacity)
        return true;
    wt_env *env = crowd->env;
    size_t padded = (size_t)capacity + CROWD_PADDING;
    if (!WT_RESIZE(env, crowd->agents, capacity) || !WT_RESIZE(env, crowd->requests, padded) ||
        !WT_RESIZE(env, crowd->rest, padded) || !WT_RESIZE(env, crowd->owed, capacity) ||
        !WT_RESIZE(env, crowd->cells, capacity) || !WT_RESIZE(env, crowd->due, capacity / 64 + 1) ||
        !WT_RESIZE(env, crowd->spots, capacity) || !WT_RESIZE(env, crowd->views, capacity) ||
        !WT_RESIZE(env, crowd->first_notes, capacity) || !WT_RESIZE(env, crowd->near_chokepoint, capacity) ||
        !reserve_lanes(env, &crowd->lanes, padded) || !wt_array_reserve(env, &crowd->requesters, capacity) ||
        !wt_array_reserve(env, &crowd->bodies, padded) || !WT_RESIZE(env, crowd->routes, capacity) ||
        !wt_jobs_reserve(crowd->jobs, WT_JOB_PATH, capacity) ||
        !wt_jobs_reserve(crowd->jobs, WT_JOB_EXIT, capacity) || !wt_grid_reserve(env, &crowd->grid, capacity))
        return false;
    crowd->capacity = capacity;
    crowd->drift = WT_FAR; // the grid may have moved
    return true;
}

wits_crowd_def *wt_crowd_def(wt_crowd *crowd)
{
    return &crowd->def;
}

float *wt_crowd_area_speeds(wt_crowd *crowd)
{
    return crowd->area_speeds;
}

void wt_crowd_list_requests(wt_crowd *crowd, uint16_t request)
{
    uint32_t span = wt_actors_span(crowd->actors), count = 0;
    uint64_t mask = request * (uint64_t)0x0001000100010001u;
    WT_ASSERT(span <= crowd->capacity);
    for (uint32_t first = 0; first < span; first += 16) {
        uint64_t fours[4];
        memcpy(fours, crowd->requests + first, sizeof fours);
        for (uint32_t i = 0; i < 4 && ((fours[0] | fours[1] | fours[2] | fours[3]) & mask); i++)
            for (uint64_t bits = fours[i] & mask; bits; bits &= bits - 1)
                crowd->requesters.items[count++] = first + 4 * i + wt_lowest_bit(bits) / 16;
    }
    crowd->requesters.count = count;
}

// Settings

static void start_agent(wt_crowd *crowd, uint32_t slot)
{
    // Without a draw, so that having an agent leaves the actor's random stream alone.
    uint64_t bits = wt_scramble(crowd->actors->randoms[slot].state);
    crowd->agents[slot] = (wt_agent){.poly = WT_NONE,
                                     .tiebreak = (float)(bits & 0xffff) / 0x10000,
                                     .turn_credit = 1,
                                     .ground_share = 1,
                                     .pace = -1,
                                     .pace_stopping_distance = -1,
                                     .since_yield = WT_YIELD_MEMORY};
    wt_agent_set_mode(crowd, slot, WT_MODE_STANDING);
}

void wt_agent_set(wt_crowd *crowd, uint32_t slot, const wits_agent_def *def, uint32_t type)
{
    wt_agent *agent = &crowd->agents[slot];
    const wt_body *body = &crowd->actors->bodies[slot];
    bool names_type = type != WT_NONE;
    type = names_type ? type : wt_type_that_fits(crowd->meshes, body->radius, body->height);
    bool lands = agent->mode == WT_MODE_NONE || agent->type != type;
    if (agent->mode == WT_MODE_NONE)
        start_agent(crowd, slot);
    wt_agent_wake(crowd, slot);
    agent->type = (uint8_t)type;
    agent->names_type = names_type;
    agent->own_speed = def->speed;
    agent->angular_speed = def->angular_speed;
    agent->acceleration = def->acceleration;
    agent->own_stopping_distance = def->stopping_distance;
    agent->base_offset = def->base_offset;
    agent->avoidance = (uint8_t)def->avoidance;
    agent->priority = (uint8_t)def->priority;
    agent->jump_height = def->jump_height;
    agent->jump_time = def->jump_time;
    agent->locomotion = (uint8_t)def->locomotion;
    agent->turn_radius = def->turn_radius;
    agent->wall_distance = def->wall_distance;
    agent->auto_braking = def->auto_braking != 0;
    agent->step_aside = def->step_aside != 0;
    agent->auto_repath = def->auto_repath != 0;
    agent->auto_cross = def->auto_cross != 0;
    agent->update_position = def->update_position != 0;
    agent->update_facing = def->update_facing != 0;
    wt_agent_set_pace(crowd, slot, agent->pace, agent->pace_stopping_distance);
    if (!lands)
        return;
    wits_vec3 given = wt_agent_lower_to_feet(crowd, slot, crowd->actors->positions[slot]);
    agent->right_of_way = wt_right_of_way_for(agent->priority, WT_ROLE_STANDING, 0);
    wt_agent_placed(crowd, slot, true);
    if (!def->update_position)
        crowd->actors->positions[slot] = wt_world_point(crowd->decks, given);
}

void wt_agent_get(const wt_crowd *crowd, uint32_t slot, wits_agent_def *def)
{
    const wt_agent *agent = &crowd->agents[slot];
    *def = (wits_agent_def){.size = sizeof *def,
                            .speed = agent->own_speed,
                            .angular_speed = agent->angular_speed,
                            .acceleration = agent->acceleration,
                            .stopping_distance = agent->own_stopping_distance,
                            .base_offset = agent->base_offset,
                            .auto_braking = agent->auto_braking,
                            .avoidance = agent->avoidance,
                            .priority = agent->priority,
                            .step_aside = agent->step_aside,
                            .auto_repath = agent->auto_repath,
                            .auto_cross = agent->auto_cross,
                            .jump_height = agent->jump_height,
                            .jump_time = agent->jump_time,
                            .locomotion = agent->locomotion,
                            .turn_radius = agent->turn_radius,
                            .wall_distance = agent->wall_distance,
                            .update_position = agent->update_position,
                            .update_facing = agent->update_facing};
    if (agent->names_type && crowd->meshes[agent->type])
        wt_copy_text(def->agent_type, sizeof def->agent_type, crowd->meshes[agent->type]->def.name);
}

void wt_agent_remove(wt_crowd *crowd, uint32_t slot)
{
    if (!crowd)
        return;
    wt_intern_drop(&crowd->filters, crowd->agents[slot].filter);
    wt_intern_drop(&crowd->flocks, crowd->agents[slot].flock);
    crowd->agents[slot] = (wt_agent){0};
    crowd->requests[slot] = crowd->rest[slot] = 0;
    crowd->owed[slot] = 0;
}

/// Has `*id` hold `record`, or nothing for null, in place of what it held. False when memory ran out.
static bool hold_instead(wt_env *env, wt_intern_pool *pool, const void *record, size_t size, uint32_t *id)
{
    uint32_t held = 0;
    if (record && !wt_intern_hold_record(env, pool, record, size, &held))
        return false;
    wt_intern_drop(pool, *id);
    *id = held;
    return true;
}

bool wt_agent_set_filter(wt_crowd *crowd, uint32_t slot, const wits_filter *filter)
{
    wt_agent *agent = &crowd->agents[slot];
    uint32_t before = agent->filter;
    if (!hold_instead(crowd->env, &crowd->filters, filter, sizeof *filter, &agent->filter))
        return false;
    if (agent->filter != before &&
        (agent->mode == WT_MODE_WALKING || agent->outcome == WT_OUTCOME_UNREACHABLE))
        wt_agent_set_mode(crowd, slot, WT_MODE_WALKING);
    return true;
}

bool wt_agent_set_flock(wt_crowd *crowd, uint32_t slot, const wits_flock_def *def)
{
    wt_agent_wake(crowd, slot);
    wits_flock_def clean; // with nothing after the end of the name
    if (def) {
        clean = *def;
        wt_copy_text(clean.name, sizeof clean.name, def->name);
    }
    return hold_instead(crowd->env, &crowd->flocks, def ? &clean : NULL, sizeof clean,
                        &crowd->agents[slot].flock);
}

const wits_filter *wt_agent_filter(const wt_crowd *crowd, uint32_t slot)
{
    return wt_filter_of(crowd, &crowd->agents[slot]);
}

const wits_flock_def *wt_agent_flock(const wt_crowd *crowd, uint32_t slot)
{
    return wt_intern_record(&crowd->flocks, crowd->agents[slot].flock);
}
