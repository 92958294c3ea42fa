// Keeping agents on the navmesh: when they are spawned, moved by the game or warped, and when it changes.
//
// An agent whose ground is taken holds the nearest exit at once, as if it stood there, and its body is eased
// across. So paths and avoidance never see anyone inside a wall.
#include "bake/tile.h"
#include "crowd/state.h"

#define GROUND_LANDING_RANGE 2.0f // m beyond its radius from which an agent lands on ground
#define GROUND_SLIDE_ERROR 0.25f  // m from above by which a move over the ground may miss the game's
#define GROUND_SLIDE_HEIGHT 1.0f  // m likewise, in height
#define GROUND_SETTLED_TIME 1.0f  // s since it gave way, after which a move by the game gives it a new home
#define GROUND_FAR_EXIT 40.0f     // m: the furthest that is looked for
#define GROUND_EXIT_GRADE 0.5f // m by which an exit may rise or fall for each metre, beyond the landing range
#define GROUND_EXIT_WORK 1000  // units of the budget, to find the first candidates for one
#define GROUND_LISTING_WORK 30 // and to list each further one
#define GROUND_LOST_DELAY 60   // steps for which one who keeps looking lets others go first
#define GROUND_NOTICED 0.05f   // m: a shorter displacement is only the navmesh's own rounding
#define GROUND_GRAIN 64
#define GROUND_PREFETCH 16 // agents ahead
#define GROUND_TIGHT_FIT                                                                                     \
    3.0f // a navmesh that is too small for a body fits this many times worse than one as much too large

static float misfit(float baked, float body)
{
    float ratio = wt_agent_size(baked) / wt_agent_size(body);
    return ratio >= 1 ? ratio - 1 : GROUND_TIGHT_FIT * (1 / ratio - 1);
}

uint32_t wt_type_that_fits(wits_navmesh *const *meshes, float radius, float height)
{
    uint64_t best = wt_key(FLT_MAX, 0);
    for (uint32_t type = 0; type < WITS_MAX_AGENT_TYPES; type++) {
        const wits_navmesh *mesh = meshes[type];
        uint64_t key =
            mesh ? wt_key(misfit(mesh->def.radius, radius) + misfit(mesh->def.height, height) / 2, type)
                 : best;
        best = key < best ? key : best;
    }
    return (uint32_t)best;
}

static float landing_range(const wt_crowd *crowd, uint32_t slot)
{
    return GROUND_LANDING_RANGE + crowd->actors->bodies[slot].radius;
}

static bool find_agent_ground(const wt_crowd *crowd, uint32_t slot, wits_vec3 point, wt_place *place)
{
    const wits_navmesh *mesh = wt_mesh_at(crowd, crowd->agents[slot].type, point);
    // It may stand in an area that it would not enter, and walks out of it.
    return mesh && wt_nav_find_ground(mesh, point, landing_range(crowd, slot), WITS_ALL_AREAS, false, place);
}

bool wt_agent_find_goal(const wt_crowd *crowd, const wt_agent *agent, wt_place *goal)
{
    const wits_filter *own = wt_filter_of(crowd, agent);
    wt_filter filter = {.areas = own->areas, .snap = own->snap, .prefer_below = own->prefer_below};
    return wt_path_end(wt_mesh_of(crowd, agent), &filter, wt_agent_goal(agent), goal);
}

wits_vec3 wt_agent_lower_to_feet(const wt_crowd *crowd, uint32_t slot, wits_vec3 point)
{
    if (crowd->agents[slot].base_offset == 0)
        return point;
    point = wt_anchor_point(crowd->decks, crowd->agents[slot].type, point, true);
    wits_vec3 lowered = wt_raise(point, -crowd->agents[slot].base_offset);
    wt_place given, feet;
    bool better = find_agent_ground(crowd, slot, lowered, &feet) &&
                  (!find_agent_ground(crowd, slot, point, &given) ||
                   wt_distance3(lowered, feet.at) + GROUND_NOTICED < wt_distance3(point, given.at));
    return better ? lowered : point;
}

static bool footing_kept(const wt_crowd *crowd, const wt_agent *agent)
{
    const wits_navmesh *mesh = wt_mesh_of(crowd, agent);
    // A platform's navmesh never changes.
    return mesh &&
           wt_poly_kept(mesh, agent->poly,
                        mesh == crowd->meshes[agent->type] ? crowd->versions[agent->type] : UINT64_MAX);
}

const wits_navmesh *wt_agent_land(const wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    return footing_kept(crowd, agent) ? wt_mesh_of(crowd, agent) : NULL;
}

const wits_navmesh *wt_agent_ground(const wt_crowd *crowd, uint32_t slot, wt_place *place, uint32_t *areas)
{
    bool ashore =
        wt_agent_exists(crowd, slot) && wt_berth_of(crowd->decks, crowd->agents[slot].at) == WT_NONE;
    return ashore ? wt_agent_own_ground(crowd, slot, place, areas) : NULL;
}

const wits_navmesh *wt_agent_own_ground(const wt_crowd *crowd, uint32_t slot, wt_place *place,
                                        uint32_t *areas)
{
    if (!wt_agent_exists(crowd, slot))
        return NULL;
    const wt_agent *agent = &crowd->agents[slot];
    *place = wt_agent_place(agent);
    if (areas)
        *areas = wt_filter_of(crowd, agent)->areas;
    bool found = footing_kept(crowd, agent) || find_agent_ground(crowd, slot, agent->at, place);
    return found ? wt_mesh_of(crowd, agent) : NULL;
}

// When the navmesh changes

static void emit_displaced(wt_crowd *crowd, uint32_t worker, uint32_t slot, wits_vec3 from, wt_crowd_word why)
{
    wits_event event = {
        .type = WITS_EVENT_DISPLACED, .at = from, .via = crowd->agents[slot].at, .why = crowd->words[why]};
    wt_emit_from(crowd->events, worker, slot, event);
}

/// Gives an agent the ground that it has been displaced to, and starts to ease its body there.
static void take_exit(wt_crowd *crowd, uint32_t worker, uint32_t slot, wt_place exit)
{
    wt_agent *agent = &crowd->agents[slot];
    wits_vec3 from = wt_agent_feet(agent), shift = wt_sub3(agent->at, exit.at);
    bool was_off = agent->poly == WT_NONE, was_eased = wt_agent_eased(agent);
    agent->at = exit.at;
    agent->poly = exit.poly;
    agent->exits_tried = 0;
    agent->carry = wt_v2(0, 0);
    bool moved = wt_length3(shift) > GROUND_NOTICED;
    if (!wt_agent_travels(agent) && (was_off || moved))
        agent->home = agent->at;
    if (wt_agent_travels(agent) && was_off)
        wt_agent_want_path(crowd, slot);
    if (!moved)
        return;
    if (agent->update_position && !wt_agent_on_link(agent))
        agent->ease = wt_add3(agent->ease, shift);
    if (wt_length3(agent->ease) > WT_MOST_EASE)
        agent->ease = wt_v3(0, 0, 0);
    if (!was_eased)
        emit_displaced(crowd, worker, slot, from, WT_WORD_GROUND_TAKEN);
}

static bool find_agent_exit(const wt_crowd *crowd, uint32_t slot, wt_ground_search *search, wt_place *exit)
{
    const wt_agent *agent = &crowd->agents[slot];
    const wits_navmesh *mesh = wt_mesh_of(crowd, agent);
    // A longer fall is for the game to show.
    return mesh && wt_nav_find_exit(mesh, agent->at, GROUND_FAR_EXIT, search, exit) &&
           fabsf(exit->at.y - agent->at.y) <=
               landing_range(crowd, slot) + GROUND_EXIT_GRADE * wt_flat_distance(exit->at, agent->at);
}

static void give_up_ground(wt_crowd *crowd, uint32_t worker, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    if (agent->footing != WT_FOOTING_TAKEN)
        return;
    agent->footing = WT_FOOTING_LOST;
    emit_displaced(crowd, worker, slot, wt_agent_feet(agent), WT_WORD_NO_GROUND);
}

static bool tile_is_loaded(const wits_navmesh *mesh, wits_vec3 at)
{
    double per_metre = mesh->per_metre / mesh->tile_steps;
    uint32_t tile = wt_nav_find_tile(mesh, wt_floor_int(at.x * per_metre), wt_floor_int(at.z * per_metre));
    return tile != WT_NONE && mesh->tiles.items[tile].baked &&
           mesh->tiles.items[tile].baked->polygons.count > 0;
}

/// Most agents on a tile that was rebuilt have ground where they were. The rest wait for a longer search.
static void land_again(wt_crowd *crowd, uint32_t worker, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    const wits_navmesh *mesh = wt_mesh_of(crowd, agent);
    wt_place exit;
    wt_agent_wake(crowd, slot);
    if (agent->poly == WT_NONE && agent->footing == WT_FOOTING_NEW) { // it is still being spawned
        if (!find_agent_ground(crowd, slot, agent->at, &exit))
            return;
        agent->at = exit.at;
        take_exit(crowd, worker, slot, exit);
    } else if (mesh && wt_nav_find_footing(mesh, agent->at, &exit)) {
        take_exit(crowd, worker, slot, exit);
    } else {
        agent->footing = agent->poly == WT_NONE ? agent->footing : WT_FOOTING_TAKEN;
        agent->poly = WT_NONE;
        if (mesh && tile_is_loaded(mesh, agent->at))
            crowd->requests[slot] |= WT_REQUEST_EXIT;
        else
            give_up_ground(crowd, worker, slot);
    }
}

static void land_listed_agents(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    wt_crowd *crowd = job;
    for (uint32_t i = begin; i < end; i++)
        land_again(crowd, worker, (uint32_t)crowd->requesters.items[i]);
}

/// Lists in `requesters` the agents whose polygon has gone, and those who lack ground near a change. It also
/// wakes those whose goal may have come within reach.
static void list_unsettled(wt_crowd *crowd, uint32_t changed_types)
{
    crowd->requesters.count = 0;
    for (uint32_t slot = 0, span = wt_actors_span(crowd->actors); slot < span; slot++) {
        const wt_agent *agent = &crowd->agents[slot],
                       *later = &crowd->agents[wt_min_uint(slot + GROUND_PREFETCH, span - 1)];
        WT_PREFETCH(&later->at);
        wt_prefetch_bytes(&later->poly, offsetof(wt_agent, names_type) - offsetof(wt_agent, poly));
        if (agent->mode == WT_MODE_NONE || !(changed_types >> agent->type & 1))
            continue;
        const wits_navmesh *mesh = wt_mesh_of(crowd, agent);
        if (agent->outcome == WT_OUTCOME_UNREACHABLE)
            wt_agent_wake(crowd, slot);
        if (agent->poly != WT_NONE
                ? !footing_kept(crowd, agent)
                : mesh && !wt_actor_dead(crowd->actors, slot) &&
                      wt_ground_touched(mesh, agent->at, agent->at, landing_range(crowd, slot),
                                        crowd->versions[agent->type]))
            crowd->requesters.items[crowd->requesters.count++] = slot;
    }
}

static void search_for_exit(wt_crowd *crowd, wt_turn *turn, wt_slice slice)
{
    wt_agent *agent = wt_agent_exists(crowd, slice.owner) ? &crowd->agents[slice.owner] : NULL;
    if (!agent || agent->poly != WT_NONE || agent->footing == WT_FOOTING_NEW) {
        wt_turn_report(turn, slice, 0, true);
        return;
    }
    wt_place exit;
    wt_ground_search search = {.tried = slice.stage == WT_JOB_LONG ? agent->exits_tried : 0,
                               .limit = slice.work};
    wt_agent_wake(crowd, slice.owner);
    if (find_agent_exit(crowd, slice.owner, &search, &exit))
        take_exit(crowd, 0, slice.owner, exit);
    else if (search.paused)
        agent->exits_tried = (uint16_t)search.tried;
    else
        give_up_ground(crowd, 0, slice.owner);
    wt_turn_report(turn, slice, GROUND_EXIT_WORK + GROUND_LISTING_WORK * search.listed + search.work,
                   !search.paused);
}

static void search_for_exits(wt_crowd *crowd)
{
    wt_crowd_list_requests(crowd, WT_REQUEST_EXIT);
    for (uint32_t i = 0; i < crowd->requesters.count; i++) {
        uint32_t slot = (uint32_t)crowd->requesters.items[i];
        // A search that is under way ends first, so that ground which keeps changing cannot restart it for
        // ever.
        if (wt_job_stage_of(crowd->jobs, WT_JOB_EXIT, slot) == WT_JOB_LONG)
            continue;
        crowd->requests[slot] &= ~WT_REQUEST_EXIT;
        wt_job_add(crowd->jobs, WT_JOB_EXIT, slot, // it has its room
                   crowd->agents[slot].footing == WT_FOOTING_LOST ? GROUND_LOST_DELAY : 0);
    }
    wt_turn turn = wt_turn_begin(crowd->jobs, WT_JOB_EXIT, GROUND_EXIT_WORK);
    for (wt_slice slice; wt_turn_next(&turn, &slice);)
        search_for_exit(crowd, &turn, slice);
    wt_turn_end(&turn);
}

/// Moves an agent that names no type to the navmesh that now fits it best. It lands as if newly spawned
/// there.
static void refit_agent(wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    const wt_body *body = &crowd->actors->bodies[slot];
    uint32_t type = wt_type_that_fits(crowd->meshes, body->radius, body->height);
    if (agent->mode == WT_MODE_NONE || agent->names_type || type == agent->type)
        return;
    agent->type = (uint8_t)type;
    agent->poly = WT_NONE;
    agent->footing = WT_FOOTING_NEW;
    if (wt_agent_travels(agent))
        wt_agent_set_mode(crowd, slot, agent->mode);
    if (!wt_actor_dead(crowd->actors, slot))
        land_again(crowd, 0, slot);
}

static void refit_agents(wt_crowd *crowd)
{
    uint64_t stamp = 0;
    for (uint32_t type = 0; type < WITS_MAX_AGENT_TYPES; type++) {
        const wits_navmesh *mesh = crowd->meshes[type];
        float sizes[] = {mesh ? mesh->def.radius : -1, mesh ? mesh->def.height : -1};
        stamp = wt_hash_bytes(stamp, sizes, sizeof sizes);
    }
    for (uint32_t slot = 0; stamp != crowd->types_stamp && slot < wt_actors_span(crowd->actors); slot++)
        refit_agent(crowd, slot);
    crowd->types_stamp = stamp;
}

void wt_crowd_follow_navmeshes(wt_crowd *crowd)
{
    uint64_t versions[WITS_MAX_AGENT_TYPES];
    uint32_t changed_types = 0;
    for (uint32_t type = 0; type < WITS_MAX_AGENT_TYPES; type++) {
        versions[type] = crowd->meshes[type] ? crowd->meshes[type]->version : 0;
        changed_types |= (uint32_t)(versions[type] != crowd->versions[type]) << type;
    }
    if (changed_types) {
        refit_agents(crowd);
        list_unsettled(crowd, changed_types);
        wt_parallel_for(crowd->env, crowd->requesters.count, GROUND_GRAIN, land_listed_agents, crowd);
        wt_events_gather(crowd->events);
        memcpy(crowd->versions, versions, sizeof versions);
    }
    search_for_exits(crowd);
    wt_events_gather(crowd->events);
}

// When the game moves an agent

static void stand_at(wt_crowd *crowd, uint32_t slot, wits_vec3 point)
{
    wt_agent *agent = &crowd->agents[slot];
    wt_place place;
    if (!find_agent_ground(crowd, slot, point, &place))
        place = (wt_place){point, WT_NONE};
    agent->at = place.at;
    agent->poly = place.poly;
    agent->footing = WT_FOOTING_NEW;
    agent->carry = wt_v2(0, 0);
    agent->parting_time = 0;
}

/// Follows a short move over the ground, which keeps to the right storey and to the right side of a wall.
static bool slide_agent_to(wt_crowd *crowd, wt_agent *agent, wits_vec3 point)
{
    wt_nav_move move;
    if (!footing_kept(crowd, agent) || wt_flat_distance(agent->at, point) > GROUND_LANDING_RANGE)
        return false;
    wt_nav_slide(wt_mesh_of(crowd, agent), wt_agent_place(agent), wt_flat(point), WITS_ALL_AREAS, &move);
    if (wt_flat_distance(move.end.at, point) > GROUND_SLIDE_ERROR ||
        fabsf(move.end.at.y - point.y) > GROUND_SLIDE_HEIGHT)
        return false;
    agent->at = move.end.at;
    agent->poly = move.end.poly;
    return true;
}

static void follow_game_move(wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    wits_vec3 feet = crowd->actors->positions[slot];
    // A game that only turns the agent gives back the position that it read.
    if (wt_agent_eased(agent) && wt_distance3(feet, wt_agent_feet(agent)) < GROUND_NOTICED)
        return;
    agent->ease = wt_v3(0, 0, 0);
    if (!slide_agent_to(crowd, agent, feet)) {
        stand_at(crowd, slot, feet);
        agent->next_check = 0;
        agent->best_remaining = WT_FAR;
        if (wt_agent_travels(agent) && agent->corner_count == 0)
            wt_agent_want_path(crowd, slot);
    }
    // Whoever moves a standing agent means it to be there. One that the game moves at wits's suggestion is
    // only making room.
    if (agent->update_position && !wt_agent_travels(agent) && agent->since_yield > GROUND_SETTLED_TIME) {
        agent->home = agent->at;
        if (agent->mode == WT_MODE_PARKED)
            wt_agent_set_mode(crowd, slot, WT_MODE_STANDING);
    }
}

static void follow_warp(wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    stand_at(crowd, slot, wt_agent_lower_to_feet(crowd, slot, crowd->actors->positions[slot]));
    // A warp brings a new path anyway, and many at once must not all look theirs over in one step.
    agent->next_check = agent->tiebreak / 2;
    agent->velocity = agent->wanted = agent->knockback = agent->swerve = agent->rough_swerve = agent->chosen =
        wt_v2(0, 0);
    agent->ease = wt_v3(0, 0, 0);
    agent->claims[WT_PASSAGE_LINK] = (wt_claim){0};
    agent->link = 0;
    if (wt_agent_busy(agent)) {
        wt_agent_set_mode(crowd, slot, agent->mode);
    } else {
        wt_agent_halt(crowd, slot, WT_OUTCOME_NONE);
        agent->order = agent->order == WT_ORDER_GO ? WT_ORDER_NONE : agent->order;
    }
    crowd->actors->positions[slot] = agent->at;
}

void wt_agent_follow_placement(wt_crowd *crowd, uint32_t slot, bool warped)
{
    if (warped)
        follow_warp(crowd, slot);
    else if (!wt_agent_on_link(&crowd->agents[slot])) // there, the game is animating the crossing
        follow_game_move(crowd, slot);
}

void wt_agent_placed(wt_crowd *crowd, uint32_t slot, bool warped)
{
    if (!crowd)
        return;
    wt_agent_wake(crowd, slot);
    if (crowd->decks->list.count > 0)
        wt_agent_placed_among_decks(crowd, slot, warped);
    else if (wt_agent_exists(crowd, slot))
        wt_agent_follow_placement(crowd, slot, warped);
}

/// The dead forget their orders and lie still, where they would have landed if they were on a link.
static void follow_death(wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    wt_agent_finish_link(crowd, slot);
    agent->velocity = agent->wanted = agent->desired = agent->swerve = agent->rough_swerve = agent->chosen =
        agent->knockback = wt_v2(0, 0);
    crowd->actors->velocities[slot] = wt_v3(0, 0, 0);
    wt_agent_clear(crowd, slot);
    wt_agent_halt(crowd, slot, WT_OUTCOME_NONE); // with no order, it may still have been making way
    // Changes to the navmesh leave the dead alone, so one that is revived must land again.
    agent->at = wt_agent_feet(agent);
    agent->ease = wt_v3(0, 0, 0);
    agent->poly = WT_NONE;
    agent->footing = WT_FOOTING_NEW;
}

void wt_agent_body_changed(wt_crowd *crowd, uint32_t slot)
{
    if (!crowd)
        return;
    wt_agent_wake(crowd, slot);
    if (!wt_agent_exists(crowd, slot))
        return;
    refit_agent(crowd, slot);
    if (wt_actor_dead(crowd->actors, slot))
        follow_death(crowd, slot);
    else if (crowd->agents[slot].poly == WT_NONE && crowd->agents[slot].footing == WT_FOOTING_NEW)
        land_again(crowd, 0, slot);
}
