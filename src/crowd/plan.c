// The planner's turn in a step: new requests that need a search become jobs, and each gets its first slice.
#include "crowd/state.h"

#include "path/landmarks.h"

#define PLAN_PARTY_CELL 8.0       // metres: agents who start in one such square for one goal may share a path
#define PLAN_PARTY_SHIFT 0.01f    // of its length: how far a target may have moved since that path was found
#define PLAN_TIER_DISTANCE 100.0f // metres from a player that each tier counts as, for the order of jobs
#define PLAN_BUDGET_ACTORS 10000  // for so many or fewer, a `planning_budget` is as it was given

enum {
    PLAN_FIRST_SLICE = 16000, // enough for most paths across a town of 1 km
    WORK_PER_CORNER_JOINED = 1,
    PLAN_PREFETCH = 4, // agents ahead
};

void wt_planner_init(wt_planner *planner, wt_env *env)
{
    planner->search.env = planner->slow.search.search.env = env;
    planner->slow.task.slot = WT_NONE;
}

void wt_planner_free(wt_planner *planner)
{
    wt_array_free(planner->search.env, &planner->corners);
    wt_search_free(&planner->search);
    wt_detour_search_free(&planner->slow.search);
}

bool wt_crowd_reserve_searches(wt_crowd *crowd)
{
    wt_planner *planner = &crowd->planner;
    bool fine = true;
    for (uint32_t type = 0; fine && type < WITS_MAX_AGENT_TYPES && crowd->meshes[type]; type++)
        fine = wt_search_reserve(&planner->search, crowd->meshes[type]) &&
               wt_search_reserve(&planner->slow.search.search, crowd->meshes[type]);
    return fine;
}

/// A straight walk costs an agent about what its move does, so it need not wait for a turn.
static bool take_path_request(wt_crowd *crowd, uint32_t slot, wits_world_stats *stats)
{
    const wt_agent *agent = &crowd->agents[slot];
    if (!wt_agent_awaits_path(agent) || wt_job_stage_of(crowd->jobs, WT_JOB_PATH, slot) != WT_JOB_NONE)
        return true;
    wt_plan_outcome outcome = wt_plan_straight(crowd, slot);
    stats->paths_planned += outcome == WT_PLAN_SERVED;
    if (outcome != WT_PLAN_UNFINISHED)
        return outcome == WT_PLAN_SERVED;
    float span = agent->need == WT_NEED_PATH ? wt_flat_distance(agent->at, wt_agent_goal(agent)) : 0;
    return wt_job_add(crowd->jobs, WT_JOB_PATH, slot,
                      wt_job_delay((float)wt_actor_tier(crowd->actors, slot) * PLAN_TIER_DISTANCE, span));
}

static bool take_path_requests(wt_crowd *crowd, wits_world_stats *stats)
{
    wt_crowd_list_requests(crowd, WT_REQUEST_PLAN);
    const uint64_t *slots = crowd->requesters.items;
    for (uint32_t i = 0; i < crowd->requesters.count; i++) {
        if (i + PLAN_PREFETCH < crowd->requesters.count) {
            wt_agent_prefetch(crowd, (uint32_t)slots[i + PLAN_PREFETCH]);
            wt_agent_prefetch_corner(crowd, (uint32_t)slots[i + PLAN_PREFETCH / 2]);
        }
        if (!take_path_request(crowd, (uint32_t)slots[i], stats))
            return false;
        crowd->requests[slots[i]] &= ~WT_REQUEST_PLAN;
    }
    return true;
}

// Joining a leader's path

static bool agent_chases(const wt_agent *agent)
{
    return agent->order == WT_ORDER_FOLLOW && agent->mode == WT_MODE_WALKING;
}

uint32_t *wt_planner_leader_for(wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    struct {
        wits_vec3 goal;
        uint32_t target;
        int32_t x, z;
    } key = {agent_chases(agent) ? wt_v3(0, 0, 0) : wt_agent_goal(agent),
             agent_chases(agent) ? (uint32_t)agent->target : 0, wt_floor_int(agent->at.x / PLAN_PARTY_CELL),
             wt_floor_int(agent->at.z / PLAN_PARTY_CELL)};
    return &crowd->planner.leaders[wt_scramble(wt_hash_bytes(0, &key, sizeof key)) % WT_PLAN_LEADERS];
}

static bool leader_serves(const wt_crowd *crowd, const wt_agent *leader, const wt_agent *agent)
{
    float shift = agent_chases(agent) ? PLAN_PARTY_SHIFT * leader->remaining : 0;
    return leader != agent && leader->mode == WT_MODE_WALKING && agent->mode == WT_MODE_WALKING &&
           leader->corner_count > 0 && !wt_agent_awaits_path(leader) && !leader->partial &&
           !wt_agent_on_link(leader) && leader->type == agent->type && leader->filter == agent->filter &&
           leader->path_version == wt_mesh_of(crowd, agent)->version &&
           wt_distance3(leader->planned, agent->destination) <= shift &&
           wt_flat_distance(leader->at, agent->at) < 2 * PLAN_PARTY_CELL;
}

/// Leaves the path invalid if the task has no leader whose path is good enough.
static wits_status join_leader(wt_crowd *crowd, wt_plan_task *task, wt_path *path)
{
    wt_planner *planner = &crowd->planner;
    uint32_t slot = *wt_planner_leader_for(crowd, task->slot) - 1;
    *path = (wt_path){.status = WITS_PATH_INVALID};
    if (slot >= wt_actors_span(crowd->actors) || task->kept > 0 || task->why != WT_NONE ||
        !leader_serves(crowd, &crowd->agents[slot], &crowd->agents[task->slot]))
        return WITS_OK;
    const wt_agent *leader = &crowd->agents[slot];
    const wits_navmesh *mesh = wt_agent_land(crowd, slot);
    if (!mesh)
        return WITS_OK;
    if (!wt_array_resize(crowd->env, &planner->corners, (uint64_t)leader->corner_count + 1))
        return WITS_OUT_OF_MEMORY;
    const wt_route_corner *corners = leader->next_corner;
    planner->corners.items[0] = (wt_path_corner){leader->at, leader->poly, WT_NONE};
    for (uint32_t i = 0; i < leader->corner_count; i++) {
        bool good = wt_poly_exists(mesh, corners[i].poly) &&
                    (corners[i].offmesh == WT_NONE || corners[i].offmesh < mesh->offmesh_links.count);
        if (!good) // as in a damaged save
            return WITS_OK;
        planner->corners.items[i + 1] = (wt_path_corner){corners[i].at, corners[i].poly, corners[i].offmesh};
    }
    wt_path_request request = wt_plan_task_request(task);
    WT_TRY(
        wt_path_join(&planner->search, mesh, &request, planner->corners.items, planner->corners.count, path));
    path->work += (uint64_t)leader->corner_count * WORK_PER_CORNER_JOINED;
    if (path->status != WITS_PATH_INVALID)
        task->goal = leader->planned;
    return WITS_OK;
}

// Slices

/// Its work is thrown away if it does not finish.
static wt_plan_outcome run_first_slice(wt_crowd *crowd, wt_slice slice, uint64_t *spent)
{
    wt_plan_task task;
    wt_path path;
    wt_plan_outcome lane = crowd->agents[slice.owner].group && slice.work > 0
                               ? wt_plan_lane(crowd, slice.owner, spent)
                               : WT_PLAN_UNFINISHED;
    if (lane != WT_PLAN_UNFINISHED)
        return lane;
    *spent += wt_plan_task_make(crowd, slice.owner, true, &task);
    if (join_leader(crowd, &task, &path) != WITS_OK)
        return WT_PLAN_OUT_OF_MEMORY;
    *spent += path.work;
    if (path.status == WITS_PATH_INVALID) {
        wt_path_request request = wt_plan_task_request(&task);
        if (wt_path_begin(&crowd->planner.search, wt_mesh_at(crowd, task.rules.type, task.from.at),
                          &request) != WITS_OK ||
            wt_path_advance(&crowd->planner.search, slice.work, &path) != WITS_OK)
            return WT_PLAN_OUT_OF_MEMORY;
        *spent += path.work;
        if (path.status == WITS_PATH_PENDING)
            return WT_PLAN_UNFINISHED;
        if (task.kept == 0 && task.disc_count == 0)
            *wt_planner_leader_for(crowd, slice.owner) = slice.owner + 1;
    }
    return wt_plan_task_deliver(crowd, &task, &path, spent) ? WT_PLAN_SERVED : WT_PLAN_OUT_OF_MEMORY;
}

/// A long job joins a leader if it can, since one may have been served while it waited.
static wt_plan_outcome run_long_slice(wt_crowd *crowd, wt_slice slice, uint64_t most, uint64_t *spent)
{
    if (crowd->planner.slow.task.slot != slice.owner) {
        wt_plan_outcome outcome = run_first_slice(crowd, (wt_slice){slice.owner, 0, slice.stage}, spent);
        if (outcome != WT_PLAN_UNFINISHED)
            return outcome;
        const wt_agent *agent = &crowd->agents[slice.owner];
        if (agent->filter) // its own costs may be why it is long
            wt_landmarks_want(wt_mesh_of(crowd, agent), wt_filter_of(crowd, agent), false);
    }
    return wt_long_search_advance(crowd, slice, most, spent);
}

/// An agent with no ground asks again when it has some.
static bool agent_can_be_served(wt_crowd *crowd, uint32_t slot)
{
    if (slot >= wt_actors_span(crowd->actors) || !wt_agent_awaits_path(&crowd->agents[slot]) ||
        wt_actor_dead(crowd->actors, slot))
        return false;
    wt_agent *agent = &crowd->agents[slot];
    if (wt_agent_land(crowd, slot))
        return true;
    if (!wt_deck_is_ready(crowd->decks, wt_berth_of(crowd->decks, agent->at)))
        return false;
    if (!agent->partial)
        wt_emit(crowd->events, slot,
                (wits_event){.type = WITS_EVENT_UNREACHABLE,
                             .at = agent->at,
                             .why = crowd->words[WT_WORD_START_OFF_MESH]});
    agent->partial = true;
    return false;
}

/// A `planning_budget` takes the place of the scheduler's share. It may be less than a slice, so what a turn
/// spends beyond it is owed.
static void apply_planning_budget(wt_crowd *crowd, wt_turn *turn, float dt)
{
    float scale = wt_max((float)crowd->actors->pool.alive / PLAN_BUDGET_ACTORS, 1);
    float work = crowd->def.planning_budget * WT_WORK_PER_PATH_UNIT * scale * dt;
    turn->left = (int64_t)wt_clamp(work + 1 - crowd->planner.debt, -1e15f, 1e15f);
}

bool wt_crowd_plan(wt_crowd *crowd, float dt, wits_world_stats *stats)
{
    wt_planner *planner = &crowd->planner;
    wt_crowd_track_targets(crowd);
    bool fine = wt_crowd_update_groups(crowd);
    fine &= take_path_requests(crowd, stats);
    wt_turn turn = wt_turn_begin(crowd->jobs, WT_JOB_PATH, PLAN_FIRST_SLICE);
    if (crowd->def.planning_budget > 0)
        apply_planning_budget(crowd, &turn, dt);
    for (wt_slice slice; wt_turn_next(&turn, &slice);) {
        uint64_t spent = 0, most = slice.work + (uint64_t)(turn.left > 0 ? turn.left : 0);
        wt_plan_outcome outcome = !agent_can_be_served(crowd, slice.owner) ? WT_PLAN_DROPPED
                                  : slice.stage == WT_JOB_LONG ? run_long_slice(crowd, slice, most, &spent)
                                                               : run_first_slice(crowd, slice, &spent);
        if (outcome != WT_PLAN_UNFINISHED && slice.owner == planner->slow.task.slot)
            wt_long_search_drop(crowd);
        if (outcome == WT_PLAN_OUT_OF_MEMORY)
            wt_agent_want_path(crowd, slice.owner);
        fine &= outcome != WT_PLAN_OUT_OF_MEMORY;
        stats->paths_planned += outcome == WT_PLAN_SERVED;
        wt_turn_report(&turn, slice, spent, outcome != WT_PLAN_UNFINISHED);
        if (outcome == WT_PLAN_CHANGED)
            fine &= wt_job_add(crowd->jobs, WT_JOB_PATH, slice.owner, 0);
    }
    wt_turn_end(&turn);
    planner->debt = crowd->def.planning_budget > 0 && turn.left < 0 ? (float)-turn.left : 0;
    stats->paths_pending += wt_jobs_backlog(crowd->jobs, WT_JOB_PATH);
    wt_long_search_end_turn(crowd, dt);
    if (wt_jobs_backlog(crowd->jobs, WT_JOB_PATH) == 0)
        memset(planner->leaders, 0, sizeof planner->leaders);
    return fine;
}
