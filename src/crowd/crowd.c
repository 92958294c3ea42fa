// The crowd's memory, and the settings of its agents.
#include "crowd/state.h"

/// How far from the ground an agent may be put and still land on it, beyond its radius.
#define AGENT_LANDING_RANGE 2.0f

wt_crowd *wt_crowd_create(wt_crowd_setting setting)
{
    static const char *const words[WT_CROWD_WORDS] = {"goal_off_mesh", "start_off_mesh", "cut_off",
                                                      "masked_area", "path_broken"};
    wt_crowd *crowd = WT_NEW(setting.env, wt_crowd, 1);
    if (!crowd)
        return NULL;
    *crowd = (wt_crowd){.env = setting.env,
                        .actors = setting.actors,
                        .events = setting.events,
                        .level = setting.level,
                        .meshes = setting.meshes,
                        .def = wits_default_crowd_def(),
                        .plain_filter = wits_default_filter(),
                        .workers = WT_NEW(setting.env, wt_crowd_worker, setting.env->workers)};
    bool made = crowd->workers && wt_crowd_reserve(crowd, setting.actors->capacity);
    for (uint32_t i = 0; made && i < crowd->env->workers; i++)
        crowd->workers[i].search.env = crowd->workers[i].scratch.env = crowd->env;
    for (uint32_t i = 0; made && i < crowd->env->workers; i++)
        made = wt_array_reserve(crowd->env, &crowd->workers[i].found, 1024);
    made = made && wt_array_reserve(crowd->env, &crowd->gates, 16) &&
           wt_array_reserve(crowd->env, &crowd->absences, 64);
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
    for (uint32_t i = 0; crowd->workers && i < env->workers && crowd->workers[i].search.env; i++) {
        wt_search_free(&crowd->workers[i].search);
        wt_nav_scratch_free(&crowd->workers[i].scratch);
        wt_array_free(env, &crowd->workers[i].found);
    }
    void *blocks[] = {crowd->workers,       crowd->agents,
                      crowd->calls,         crowd->spots,
                      crowd->presences,     crowd->first_notes,
                      crowd->near_gate,     crowd->lanes,
                      crowd->filters.items, crowd->flocks.items,
                      crowd->gates.items,   crowd->absences.items,
                      crowd->corners.items, crowd->spare_corners.items,
                      crowd->queue.items,   crowd->callers.items,
                      crowd->bodies.items,  crowd->hazards.items,
                      crowd->notes.items};
    for (uint32_t i = 0; i < WT_COUNT(blocks); i++)
        wt_free(env, blocks[i]);
    wt_grid_free(env, &crowd->grid);
    wt_free(env, crowd);
}

bool wt_crowd_reserve(wt_crowd *crowd, uint32_t capacity)
{
    if (capacity <= crowd->capacity)
        return true;
    wt_env *env = crowd->env;
    size_t padded = (size_t)capacity + WT_LANE_PADDING;
    if (!WT_RESIZE(env, crowd->agents, capacity) || !WT_RESIZE(env, crowd->calls, padded) ||
        !WT_RESIZE(env, crowd->spots, capacity) || !WT_RESIZE(env, crowd->presences, capacity) ||
        !WT_RESIZE(env, crowd->first_notes, capacity) || !WT_RESIZE(env, crowd->near_gate, capacity) ||
        !WT_RESIZE(env, crowd->lanes, padded * WT_LANE_FIELDS) ||
        !wt_array_reserve(env, &crowd->callers, capacity) ||
        !wt_array_reserve(env, &crowd->bodies, capacity) || !wt_array_reserve(env, &crowd->queue, capacity) ||
        !wt_grid_reserve(env, &crowd->grid, capacity))
        return false;
    crowd->capacity = capacity;
    return true;
}

wits_crowd_def *wt_crowd_def(wt_crowd *crowd)
{
    return &crowd->def;
}

void wt_crowd_list_callers(wt_crowd *crowd, uint8_t call)
{
    uint32_t span = wt_actors_span(crowd->actors), count = 0;
    for (uint32_t first = 0; first < span; first += 8) {
        uint64_t eight;
        memcpy(&eight, crowd->calls + first, sizeof eight);
        for (eight &= call * (uint64_t)0x0101010101010101u; eight; eight &= eight - 1)
            crowd->callers.items[count++] = first + wt_lowest_bit(eight) / 8;
    }
    crowd->callers.count = count;
}

// Ground

static bool find_footing(const wt_crowd *crowd, uint32_t slot, wits_vec3 point, wt_place *place)
{
    const wt_agent *agent = &crowd->agents[slot];
    const wits_navmesh *mesh = crowd->meshes[agent->type];
    float range = AGENT_LANDING_RANGE + crowd->actors->bodies[slot].radius;
    // It may stand in an area that it would not enter, and walks out of it.
    return mesh && wt_nav_footing(mesh, point, range, UINT32_MAX, false, place);
}

static void stand_at(wt_crowd *crowd, uint32_t slot, wits_vec3 point)
{
    wt_agent *agent = &crowd->agents[slot];
    wt_place place;
    if (!find_footing(crowd, slot, point, &place))
        place = (wt_place){point, WT_NONE};
    agent->at = place.at;
    agent->poly = place.poly;
    agent->carry = wt_v2(0, 0);
}

static bool footing_kept(const wt_crowd *crowd, const wt_agent *agent)
{
    const wits_navmesh *mesh = crowd->meshes[agent->type];
    return mesh && wt_poly_kept(mesh, agent->poly, crowd->versions[agent->type]);
}

const wits_navmesh *wt_agent_land(wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    const wits_navmesh *mesh = crowd->meshes[agent->type];
    if (footing_kept(crowd, agent))
        return mesh;
    bool was_off = agent->poly == WT_NONE;
    if (!mesh || (was_off && agent->check_in > 0 && mesh->version == crowd->versions[agent->type]))
        return NULL;
    wits_vec3 before = agent->at;
    stand_at(crowd, slot, before);
    // A hole has been carved round it, perhaps a wide one. Anywhere beside that is better than within.
    wt_place beside;
    if (agent->poly == WT_NONE && !was_off &&
        wt_nav_nearest(mesh, before, 4 * AGENT_LANDING_RANGE, UINT32_MAX, false, &beside) &&
        fabsf(beside.at.y - before.y) < AGENT_LANDING_RANGE) {
        agent->at = beside.at;
        agent->poly = beside.poly;
    }
    if (!wt_agent_travels(agent) && (was_off || wt_flat_distance(before, agent->at) > 0.01f))
        agent->home = agent->at;
    if (was_off && agent->poly != WT_NONE && wt_agent_travels(agent))
        wt_agent_want_path(crowd, slot);
    return agent->poly == WT_NONE ? NULL : mesh;
}

const wits_navmesh *wt_agent_ground(const wt_crowd *crowd, uint32_t slot, wt_place *place, uint32_t *areas)
{
    if (!wt_agent_exists(crowd, slot))
        return NULL;
    const wt_agent *agent = &crowd->agents[slot];
    *place = wt_agent_place(agent);
    if (areas)
        *areas = wt_filter_of(crowd, agent)->areas;
    bool found = footing_kept(crowd, agent) || find_footing(crowd, slot, agent->at, place);
    return found ? crowd->meshes[agent->type] : NULL;
}

/// Follows a short move over the ground, which keeps to the right storey and to the right side of a wall.
static bool slide_to(wt_crowd *crowd, wt_agent *agent, wits_vec3 point)
{
    wt_nav_move move;
    if (!footing_kept(crowd, agent) || wt_flat_distance(agent->at, point) > AGENT_LANDING_RANGE)
        return false;
    wt_nav_slide(crowd->meshes[agent->type], wt_agent_place(agent), wt_flat(point), UINT32_MAX, &move);
    if (wt_flat_distance(move.end.at, point) > 0.25f || fabsf(move.end.at.y - point.y) > 1)
        return false;
    agent->at = move.end.at;
    agent->poly = move.end.poly;
    return true;
}

void wt_agent_placed(wt_crowd *crowd, uint32_t slot, bool warped)
{
    if (!wt_agent_exists(crowd, slot))
        return;
    wt_agent *agent = &crowd->agents[slot];
    if ((agent->flags & WT_AGENT_CROSSING) && !warped)
        return; // the game is animating the crossing
    wits_vec3 *position = &crowd->actors->positions[slot];
    wits_vec3 feet = warped ? *position : wt_raise(*position, -agent->base_offset);
    if (warped || !slide_to(crowd, agent, feet)) {
        stand_at(crowd, slot, feet);
        // A warp brings a new path anyway, and many at once must not all look theirs over in one step.
        agent->check_in = warped ? agent->manner / 2 : 0;
        agent->nearest = WT_FAR;
        if (wt_agent_travels(agent) && (warped || agent->corner_count == 0))
            wt_agent_want_path(crowd, slot);
    }
    // Whoever moves a standing agent means it to be there. One that the game moves at wits's suggestion is
    // only making room.
    if (warped || (agent->flags & WT_AGENT_MOVES_ACTOR)) {
        if (!wt_agent_travels(agent) && (warped || agent->calm > 1)) {
            agent->home = agent->at;
            agent->flags &= ~(uint32_t)WT_AGENT_AWAY;
        }
    }
    if (!warped)
        return;
    wt_agent_drop_path(agent);
    agent->velocity = agent->wanted = agent->shove = agent->dodge = wt_v2(0, 0);
    agent->flags &= ~(uint32_t)(WT_AGENT_CROSSING | WT_AGENT_WARY | WT_AGENT_STUCK);
    agent->link = 0;
    if (agent->activity != WITS_AGENT_WALKING && agent->activity != WITS_AGENT_STEERING) {
        wt_agent_halt(agent, WITS_AGENT_IDLE);
        agent->order = agent->order == WT_ORDER_GO ? WT_ORDER_NONE : agent->order;
    }
    if (agent->poly != WT_NONE)
        *position = wt_raise(agent->at, agent->base_offset);
}

void wt_agent_fell(wt_crowd *crowd, uint32_t slot)
{
    if (!wt_agent_exists(crowd, slot))
        return;
    wt_agent *agent = &crowd->agents[slot];
    wt_agent_finish_link(crowd, slot);
    agent->velocity = agent->wanted = agent->desired = agent->dodge = agent->shove = wt_v2(0, 0);
    crowd->actors->velocities[slot] = wt_v3(0, 0, 0);
    wt_agent_clear(crowd, slot);
    wt_agent_halt(agent, WITS_AGENT_IDLE); // with no order, it may still have been making way
    // The dead miss the steps in which the navmesh changes, so one that is revived must land again.
    agent->poly = WT_NONE;
    agent->check_in = 0;
}

void wt_agent_warp(wt_crowd *crowd, uint32_t slot, wits_vec3 to)
{
    if (!wt_agent_exists(crowd, slot))
        return;
    crowd->actors->positions[slot] = to;
    crowd->actors->velocities[slot] = wt_v3(0, 0, 0);
    wt_agent_placed(crowd, slot, true);
}

// Settings

static void start_agent(wt_crowd *crowd, uint32_t slot)
{
    // Without a draw, so that having an agent leaves the actor's random stream alone.
    uint64_t bits = wt_scramble(crowd->actors->randoms[slot].state);
    crowd->agents[slot] = (wt_agent){.flags = WT_AGENT_EXISTS,
                                     .poly = WT_NONE,
                                     .manner = (float)(bits & 0xffff) / 0x10000,
                                     .pace = -1,
                                     .pace_stopping_distance = -1,
                                     .calm = WT_CALM};
}

void wt_agent_set(wt_crowd *crowd, uint32_t slot, const wits_agent_def *def, uint32_t type)
{
    wt_agent *agent = &crowd->agents[slot];
    bool lands = !(agent->flags & WT_AGENT_EXISTS) || agent->type != type;
    if (!(agent->flags & WT_AGENT_EXISTS))
        start_agent(crowd, slot);
    wits_vec3 *position = &crowd->actors->positions[slot];
    position->y += (lands ? 0 : def->base_offset) - agent->base_offset;
    agent->type = (uint8_t)type;
    agent->own_speed = def->speed;
    agent->angular_speed = def->angular_speed;
    agent->acceleration = def->acceleration;
    agent->own_stopping_distance = def->stopping_distance;
    agent->base_offset = def->base_offset;
    agent->avoidance = (uint8_t)def->avoidance;
    agent->priority = (uint8_t)def->priority;
    agent->jump_height = def->jump_height;
    agent->jump_time = def->jump_time;
    wt_agent_flag(agent, WT_AGENT_BRAKES, def->auto_braking);
    wt_agent_flag(agent, WT_AGENT_STEPS_ASIDE, def->step_aside);
    wt_agent_flag(agent, WT_AGENT_REPATHS, def->auto_repath);
    wt_agent_flag(agent, WT_AGENT_JUMPS, def->auto_cross);
    wt_agent_flag(agent, WT_AGENT_MOVES_ACTOR, def->update_position);
    wt_agent_flag(agent, WT_AGENT_TURNS_ACTOR, def->update_facing);
    wt_agent_set_pace(crowd, slot, agent->pace, agent->pace_stopping_distance);
    if (!lands)
        return;
    wits_vec3 given = *position;
    agent->rank = (float)(agent->priority * WT_RANKS + WT_RANK_STANDING);
    wt_agent_placed(crowd, slot, true);
    if (!def->update_position)
        *position = wt_raise(given, def->base_offset);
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
                            .auto_braking = (agent->flags & WT_AGENT_BRAKES) != 0,
                            .avoidance = agent->avoidance,
                            .priority = agent->priority,
                            .step_aside = (agent->flags & WT_AGENT_STEPS_ASIDE) != 0,
                            .auto_repath = (agent->flags & WT_AGENT_REPATHS) != 0,
                            .auto_cross = (agent->flags & WT_AGENT_JUMPS) != 0,
                            .jump_height = agent->jump_height,
                            .jump_time = agent->jump_time,
                            .update_position = (agent->flags & WT_AGENT_MOVES_ACTOR) != 0,
                            .update_facing = (agent->flags & WT_AGENT_TURNS_ACTOR) != 0};
    if (agent->type > 0 && crowd->meshes[agent->type])
        wt_copy_text(def->agent_type, sizeof def->agent_type, crowd->meshes[agent->type]->def.name);
}

void wt_agent_remove(wt_crowd *crowd, uint32_t slot)
{
    if (!wt_agent_exists(crowd, slot))
        return;
    wt_agent_set_filter(crowd, slot, NULL);
    wt_agent_set_flock(crowd, slot, NULL);
    crowd->agents[slot] = (wt_agent){0};
    crowd->calls[slot] = 0;
}

/// The number, from 1, of the record that starts with these bytes, or else of one that nobody uses, or else
/// one past the last. Each record is a definition and then its count of users.
static uint32_t find_shared(const void *records, uint32_t count, const void *def, size_t def_size)
{
    uint32_t unused = count;
    for (uint32_t i = 0; i < count; i++) {
        const char *record = (const char *)records + i * (def_size + sizeof(uint32_t));
        uint32_t users;
        memcpy(&users, record + def_size, sizeof users);
        if (memcmp(record, def, def_size) == 0)
            return i + 1;
        if (users == 0 && unused == count)
            unused = i;
    }
    return unused + 1;
}

bool wt_agent_set_filter(wt_crowd *crowd, uint32_t slot, const wits_filter *filter)
{
    wt_agent *agent = &crowd->agents[slot];
    uint32_t number = 0;
    if (filter) {
        number = find_shared(crowd->filters.items, crowd->filters.count, filter, sizeof *filter);
        if (number > crowd->filters.count &&
            !wt_array_push(crowd->env, &crowd->filters, (wt_shared_filter){0}))
            return false;
        crowd->filters.items[number - 1].filter = *filter;
        crowd->filters.items[number - 1].users++;
    }
    if (agent->filter)
        crowd->filters.items[agent->filter - 1].users--;
    if (number != agent->filter && agent->activity == WITS_AGENT_UNREACHABLE)
        agent->activity = WITS_AGENT_WALKING;
    if (number != agent->filter && agent->activity == WITS_AGENT_WALKING) {
        agent->flags &= ~(uint32_t)(WT_AGENT_RETURNING | WT_AGENT_AWAY | WT_AGENT_LEAVING);
        wt_agent_drop_path(agent);
        wt_agent_want_path(crowd, slot);
    }
    agent->filter = number;
    return true;
}

bool wt_agent_set_flock(wt_crowd *crowd, uint32_t slot, const wits_flock_def *def)
{
    wt_agent *agent = &crowd->agents[slot];
    uint32_t number = 0;
    if (def) {
        wits_flock_def clean = *def; // with nothing after the end of the name
        wt_copy_text(clean.name, sizeof clean.name, def->name);
        number = find_shared(crowd->flocks.items, crowd->flocks.count, &clean, sizeof clean);
        if (number > crowd->flocks.count && !wt_array_push(crowd->env, &crowd->flocks, (wt_shared_flock){0}))
            return false;
        crowd->flocks.items[number - 1].def = clean;
        crowd->flocks.items[number - 1].users++;
    }
    if (agent->flock)
        crowd->flocks.items[agent->flock - 1].users--;
    agent->flock = number;
    return true;
}

const wits_filter *wt_agent_filter(const wt_crowd *crowd, uint32_t slot)
{
    return wt_filter_of(crowd, &crowd->agents[slot]);
}

const wits_flock_def *wt_agent_flock(const wt_crowd *crowd, uint32_t slot)
{
    uint32_t number = crowd->agents[slot].flock;
    return number ? &crowd->flocks.items[number - 1].def : NULL;
}
