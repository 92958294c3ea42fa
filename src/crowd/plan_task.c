// The two ends of planning for one agent: what to search for, and handing it the path.
#include "crowd/state.h"

#define PLAN_DISC_RANGE 30          // radii round a blockage
#define PLAN_STILL_SPEED 0.2f       // m/s: a body or an obstacle that is faster is not planned round
#define PLAN_LONGEST_STRAIGHT 40.0f // m: this bounds the work of a walk that the budget does not count

enum {
    WORK_PER_GROUND_FOUND = 120,
    WORK_PER_BODY_SEEN = 2,
    WORK_PER_NEAREST_ANYWHERE = 1500, // the end of a partial path, which may be far from its goal
    WORK_PER_CORNER_STORED = 4,
};

// What to plan round

typedef struct plan_discs {
    wt_path_disc *items;
    uint64_t keys[WT_PLAN_MAX_DISCS];
    uint32_t count;
    uint64_t work;
} plan_discs;

/// Keeps the discs nearest to the blockage.
static void add_plan_disc(plan_discs *discs, const wits_navmesh *mesh, wits_vec3 at, float radius,
                          uint64_t key)
{
    wt_place place;
    if (discs->count == WT_PLAN_MAX_DISCS && key > discs->keys[WT_PLAN_MAX_DISCS - 1])
        return;
    discs->work += WORK_PER_GROUND_FOUND;
    if (!wt_nav_nearest(mesh, at, radius + 1, UINT32_MAX, true, &place))
        return;
    uint32_t i = discs->count < WT_PLAN_MAX_DISCS ? discs->count++ : WT_PLAN_MAX_DISCS - 1;
    for (; i > 0 && key < discs->keys[i - 1]; i--) {
        discs->items[i] = discs->items[i - 1];
        discs->keys[i] = discs->keys[i - 1];
    }
    discs->items[i] = (wt_path_disc){place, radius};
    discs->keys[i] = key;
}

static void add_standing_discs(plan_discs *discs, const wt_crowd *crowd, uint32_t slot, float range)
{
    const wt_actors *actors = crowd->actors;
    const wt_agent *agent = &crowd->agents[slot];
    for (wt_grid_walk walk = wt_grid_near(&actors->grid, wt_flat(agent->blockage), range);
         wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t other = actors->grid.ids[i];
            discs->work += WORK_PER_BODY_SEEN;
            wt_mobility mobility = wt_mobility_of(crowd, other);
            // Once it is stuck, those who should have made room evidently cannot.
            bool firm = mobility == WT_BODY_FIXED ||
                        (mobility == WT_BODY_STANDS &&
                         (crowd->agents[other].priority < agent->priority || agent->stuck));
            float distance = wt_distance3(actors->positions[other], agent->blockage);
            if (other != slot && firm && distance < range &&
                wt_length3(actors->velocities[other]) < PLAN_STILL_SPEED)
                add_plan_disc(discs, wt_mesh_of(crowd, agent), actors->positions[other],
                              actors->bodies[other].radius + actors->bodies[slot].radius,
                              wt_key(distance, other));
        }
}

/// Chains discs along the outlines of the obstacles that stand still and cut no hole.
static void add_obstacle_discs(plan_discs *discs, const wt_crowd *crowd, uint32_t slot, float range)
{
    const wt_agent *agent = &crowd->agents[slot];
    const wt_body *body = &crowd->actors->bodies[slot];
    const wits_level *level = *crowd->level;
    wits_bounds box = {wt_add3(agent->blockage, wt_v3(-range, 0.1f, -range)),
                       wt_add3(agent->blockage, wt_v3(range, body->height, range))};
    uint32_t near[16];
    uint32_t count = wt_min_uint(wt_level_obstacles_near(level, box, near, WT_COUNT(near)), WT_COUNT(near));
    for (uint32_t i = 0, serial = 0; i < count; i++) {
        const wt_obstacle *obstacle = &level->obstacles.items[near[i]];
        if (obstacle->carving || wt_length3(obstacle->velocity) > PLAN_STILL_SPEED)
            continue;
        wt_vec2 outline[8];
        uint32_t corners = wt_shape_outline(&obstacle->shape, outline);
        float radius = wt_max(obstacle->shape.radius + 1.2f * body->radius, 0.2f);
        for (uint32_t side = 0; side < corners; side++) {
            wt_vec2 a = outline[side], b = outline[(side + 1) % corners];
            int32_t beads = wt_min_int(wt_floor_int(wt_distance2(a, b) / (1.5f * radius)) + 1, 64);
            for (int32_t bead = 0; bead < beads; bead++) {
                wits_vec3 at = wt_lift(wt_mix2(a, b, (float)bead / (float)beads), agent->blockage.y);
                uint64_t key = wt_key(wt_flat_distance(at, agent->blockage), WITS_MAX_ACTORS + serial++);
                add_plan_disc(discs, wt_mesh_of(crowd, agent), at, radius, key);
            }
        }
    }
}

static uint64_t add_task_discs(const wt_crowd *crowd, wt_plan_task *task)
{
    float range = PLAN_DISC_RANGE * wt_max(crowd->actors->bodies[task->slot].radius, 0.1f);
    plan_discs discs = {.items = task->discs};
    add_standing_discs(&discs, crowd, task->slot, range);
    add_obstacle_discs(&discs, crowd, task->slot, range);
    task->disc_count = discs.count;
    return discs.work;
}

// The request

/// An agent that has strayed rejoins its path at the corner after next, if it can. Returns how many follow
/// that.
static uint32_t choose_rejoining(const wt_crowd *crowd, const wt_agent *agent, wt_place *place)
{
    const wits_navmesh *mesh = wt_mesh_of(crowd, agent);
    if (agent->need != WT_NEED_REJOIN || agent->corner_count < WT_LEAST_REJOINED ||
        agent->path_version != mesh->version)
        return 0;
    const wt_route_corner *corners = agent->next_corner;
    if (corners[0].offmesh != WT_NONE || corners[1].offmesh != WT_NONE ||
        !wt_poly_exists(mesh, corners[1].poly))
        return 0;
    *place = (wt_place){corners[1].at, corners[1].poly};
    return agent->corner_count - 2;
}

void wt_plan_rules_of(const wt_crowd *crowd, uint32_t slot, wt_plan_rules *rules)
{
    const wt_agent *agent = &crowd->agents[slot];
    const wits_filter *filter = wt_filter_of(crowd, agent);
    const float *costs = crowd->meshes[agent->type]->area_costs;
    memcpy(rules->costs, costs, sizeof rules->costs);
    for (uint32_t area = 0; agent->filter && area < WITS_MAX_AREAS; area++)
        rules->costs[area] = filter->costs[area] > 0 ? filter->costs[area] : costs[area];
    rules->climb_cost = filter->climb_cost;
    rules->areas = filter->areas;
    rules->type = agent->type;
}

bool wt_plan_rules_equal(const wt_plan_rules *a, const wt_plan_rules *b)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bits are what is asked for
    return memcmp(a, b, sizeof *a) == 0;
}

/// Fills in all but the ground of its goal.
static void begin_plan_task(const wt_crowd *crowd, uint32_t slot, wt_plan_task *task)
{
    const wt_agent *agent = &crowd->agents[slot];
    task->slot = slot;
    task->why = WT_NONE;
    task->goal = wt_agent_goal(agent);
    task->from = wt_agent_place(agent);
    task->to = (wt_place){task->goal, WT_NONE};
    task->kept = task->disc_count = 0;
    wt_plan_rules_of(crowd, slot, &task->rules);
}

uint64_t wt_plan_task_make(const wt_crowd *crowd, uint32_t slot, bool rejoin, wt_plan_task *task)
{
    const wt_agent *agent = &crowd->agents[slot];
    uint64_t work = WORK_PER_GROUND_FOUND;
    begin_plan_task(crowd, slot, task);
    task->kept = rejoin ? choose_rejoining(crowd, agent, &task->to) : 0;
    if (task->kept == 0 && !wt_agent_find_goal(crowd, agent, &task->to)) {
        task->why = WT_WORD_GOAL_OFF_MESH;
        work += WORK_PER_NEAREST_ANYWHERE;
        if (!wt_nav_nearest(wt_mesh_of(crowd, agent), task->goal, FLT_MAX, task->rules.areas, false,
                            &task->to))
            task->to = task->from;
    }
    return agent->detours ? work + add_task_discs(crowd, task) : work;
}

wt_path_request wt_plan_task_request(const wt_plan_task *task)
{
    return (wt_path_request){.from = task->from,
                             .to = task->to,
                             .areas = task->rules.areas,
                             .costs = task->rules.costs,
                             .discs = task->discs,
                             .disc_count = task->disc_count,
                             .climb_cost = task->rules.climb_cost};
}

// The result

/// A partial path that ends within its stopping distance of the goal is as good as a whole one.
static void judge_path(wt_crowd *crowd, const wt_plan_task *task, uint32_t why)
{
    wt_agent *agent = &crowd->agents[task->slot];
    wits_vec3 end = agent->next_corner[agent->corner_count - 1].at;
    bool partial = why != WT_NONE && wt_distance3(end, task->goal) > agent->stopping_distance;
    if (partial && !agent->partial)
        wt_emit(crowd->events, task->slot,
                (wits_event){.type = WITS_EVENT_UNREACHABLE, .at = agent->at, .why = crowd->words[why]});
    agent->partial = partial;
    agent->planned = task->goal;
    agent->path_age = 0;
}

/// Marks along the old path move with its length, so that planning again is not taken for progress.
static void carry_marks_over(wt_crowd *crowd, uint32_t slot, bool had_path)
{
    wt_agent *agent = &crowd->agents[slot];
    const wt_route_corner *next = agent->next_corner;
    float remaining = wt_flat_distance(agent->at, next->at) + next->beyond;
    float change = remaining - agent->remaining;
    // A small repair only finds length that the path had all along.
    bool touched_up =
        agent->need == WT_NEED_REJOIN && change > 0 && change < 2 * crowd->actors->bodies[slot].radius;
    if (!touched_up)
        agent->best_remaining =
            had_path && agent->best_remaining < WT_FAR ? agent->best_remaining + change : remaining;
    if (agent->chokepoint_in > agent->chokepoint_out) {
        agent->chokepoint_in += change;
        agent->chokepoint_out += change;
    }
    agent->remaining = remaining;
}

/// An agent walks on during a long search. If it can no longer see the first corner, it goes back by the
/// start.
static bool start_is_a_corner(const wt_crowd *crowd, const wt_plan_task *task, const wt_path *path)
{
    const wt_agent *agent = &crowd->agents[task->slot];
    return path->corners[0].offmesh != WT_NONE ||
           (wt_distance3(agent->at, task->from.at) > 0 &&
            !wt_nav_line_clear(wt_mesh_of(crowd, agent), wt_agent_place(agent), path->corners[1].at,
                               task->rules.areas, NULL));
}

bool wt_plan_task_deliver(wt_crowd *crowd, const wt_plan_task *task, const wt_path *path, uint64_t *work)
{
    wt_agent *agent = &crowd->agents[task->slot];
    uint32_t why = task->why;
    if (path->status == WITS_PATH_PARTIAL && why == WT_NONE) {
        why = path->cause == WITS_CAUSE_MASKED_AREA ? WT_WORD_MASKED_AREA : WT_WORD_CUT_OFF;
        *work += WORK_PER_NEAREST_ANYWHERE;
    }
    if (task->kept > 0 && why != WT_NONE) { // it has fallen where its old path is out of reach
        wt_agent_want_path(crowd, task->slot);
        return true;
    }
    bool had_path = agent->corner_count > 0;
    uint32_t skipped = !start_is_a_corner(crowd, task, path);
    *work += (uint64_t)path->count * WORK_PER_CORNER_STORED;
    if (!wt_route_store(crowd, task->slot, path->corners + skipped, path->count - skipped, task->kept))
        return false;
    if (task->kept == 0 && !wt_agent_goes_home(agent))
        judge_path(crowd, task, why);
    carry_marks_over(crowd, task->slot, had_path);
    agent->path_version = wt_mesh_of(crowd, agent)->version;
    agent->need = wt_distance3(task->goal, wt_agent_goal(agent)) > 0 ? WT_NEED_REFRESH : WT_NEED_NOTHING;
    return true;
}

wt_plan_outcome wt_plan_straight(wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    const wits_navmesh *mesh = wt_agent_land(crowd, slot);
    if (!mesh || agent->group || agent->detours ||
        wt_flat_distance(agent->at, wt_agent_goal(agent)) > PLAN_LONGEST_STRAIGHT)
        return WT_PLAN_UNFINISHED;
    wt_plan_task task;
    begin_plan_task(crowd, slot, &task);
    wt_path_request request = wt_plan_task_request(&task);
    if (!wt_path_is_straight(mesh, &request, wt_filter_of(crowd, agent)->snap))
        return WT_PLAN_UNFINISHED;
    wt_path_corner ends[] = {{task.from.at, task.from.poly, WT_NONE},
                             {request.to.at, request.to.poly, WT_NONE}};
    wt_path path = {.status = WITS_PATH_COMPLETE, .corners = ends, .count = WT_COUNT(ends)};
    uint64_t work = 0;
    return wt_plan_task_deliver(crowd, &task, &path, &work) ? WT_PLAN_SERVED : WT_PLAN_OUT_OF_MEMORY;
}
