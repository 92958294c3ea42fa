// Turns a request into a plan, gives it to the search that suits it, and makes a path of the route.
#include "mesh/nearest.h"
#include "path/polyanya.h"
#include "path/weighted.h"

/// A path that starts in a masked area leaves it as if it cost this many times the most expensive other.
#define TRESPASS_FACTOR 100

/// A joined path may cost this much more than the best, and is joined at one of so many corners.
#define JOIN_TOLERANCE 1.02f
#define JOIN_CORNERS 6

/// A table of several costs may be too high by a few metres, which matters to a path shorter than this.
#define SHORT_PATH 50.0f // metres

enum {
    WORK_PER_PLAN = 60,
    WORK_PER_CORNER = 8,
};

typedef enum search_stage {
    STAGE_DONE,
    STAGE_INTERVALS,
    STAGE_CHECKING, // that the shortest path keeps to the cheapest ground
    STAGE_WEIGHTED,
    STAGE_REFINING,
    STAGE_MEASURING,
} search_stage;

typedef struct wt_search_state {
    const wits_navmesh *mesh;
    uint64_t version, epoch, landmark_epoch; // of the navmesh when the search was last known to be good
    wt_path_request request;                 // pointing to the copies here
    float own_costs[WITS_MAX_AREAS];
    wt_path_discs discs;

    wt_plan plan;
    wits_path_cause cause; // of a partial path
    search_stage stage;
    uint32_t legs_done; // in the stages that go leg by leg
    uint64_t work;
    wt_estimate estimate;
    wt_nav_scratch scratch;
    wt_labels tiles;
    wt_polyanya intervals;
    wt_weighted weighted;
    wt_refinement refinement;

    wt_route route;
    WT_ARRAY(wt_path_corner) corners;
    wt_path path;
} wt_search_state;

static wt_search_state *search_state_of(wt_search *search)
{
    if (!search->state) {
        search->state = WT_NEW(search->env, wt_search_state, 1);
        if (search->state)
            search->state->scratch.env = search->state->intervals.env = search->state->weighted.env =
                search->env;
    }
    return search->state;
}

void wt_search_free(wt_search *search)
{
    wt_search_state *state = search->state;
    if (!state)
        return;
    wt_array_free(search->env, &state->discs);
    wt_nav_scratch_free(&state->scratch);
    wt_array_free(search->env, &state->tiles.slots);
    wt_polyanya_free(&state->intervals);
    wt_weighted_free(&state->weighted);
    wt_array_free(search->env, &state->route);
    wt_array_free(search->env, &state->corners);
    wt_free(search->env, state);
    search->state = NULL;
}

bool wt_search_reserve(wt_search *search, const wits_navmesh *mesh)
{
    wt_search_state *state = search_state_of(search);
    uint64_t edges = mesh->edges.count + mesh->edges.count / 8; // carving adds some
    return state && wt_array_reserve(search->env, &state->intervals.turns.slots, edges) &&
           wt_array_reserve(search->env, &state->weighted.edges.slots, edges);
}

// Plans

/// Fills in all but the goal.
static void plan_costs(const wits_navmesh *mesh, const wt_path_request *request, wt_plan *plan)
{
    *plan = (wt_plan){.from = request->from,
                      .areas = request->areas,
                      .allowed = request->areas,
                      .exact = request->exact,
                      .least_cost = FLT_MAX,
                      .climb_cost = request->climb_cost};
    memcpy(plan->costs, request->costs ? request->costs : mesh->area_costs, sizeof plan->costs);
    uint32_t own_area = mesh->polys.items[request->from.poly].area;
    for (uint32_t left = (mesh->ground_areas & plan->areas) | 1u << own_area; left; left &= left - 1) {
        plan->least_cost = wt_min(plan->least_cost, plan->costs[wt_lowest_bit(left)]);
        plan->most_cost = wt_max(plan->most_cost, plan->costs[wt_lowest_bit(left)]);
    }
    if (!(plan->areas >> own_area & 1)) {
        plan->areas |= 1u << own_area;
        plan->costs[own_area] = plan->most_cost *= TRESPASS_FACTOR;
    }
}

bool wt_path_is_straight(const wits_navmesh *mesh, wt_path_request *request, float snap)
{
    wt_plan plan;
    plan_costs(mesh, request, &plan);
    uint32_t cheapest = wt_areas_costing(mesh, &plan, plan.least_cost) & plan.allowed;
    if (request->disc_count > 0 || request->climb_cost > 0 ||
        !(cheapest >> mesh->polys.items[plan.from.poly].area & 1) ||
        wt_some_link_may_be_cheap(mesh->landmarks, &plan))
        return false;
    // No other ground is looked for round a point that is this near to a floor.
    wt_nav_move move;
    if (!wt_nav_walk(mesh, plan.from, wt_flat(request->to.at), cheapest, &move) ||
        fabsf(move.end.at.y - request->to.at.y) > wt_min(wt_storey_slack(mesh) / 2, snap))
        return false;
    request->to = move.end;
    return true;
}

/// False when memory ran out.
static bool make_plan(wt_search_state *state, wt_plan *plan, wits_path_cause *cause, uint64_t *work)
{
    const wits_navmesh *mesh = state->mesh;
    const wt_path_request *request = &state->request;
    plan_costs(mesh, request, plan);
    plan->to = request->to;
    *cause = WITS_CAUSE_NONE;
    if (!wt_nav_reachable(mesh, &state->scratch, request->from.poly, request->to.poly, request->areas)) {
        if (!wt_nav_nearest_reached(mesh, &state->scratch, request->to.at, &plan->to))
            plan->to = request->from;
        bool masked =
            request->areas != WITS_ALL_AREAS &&
            wt_nav_reachable(mesh, &state->scratch, request->from.poly, request->to.poly, WITS_ALL_AREAS);
        *cause = masked ? WITS_CAUSE_MASKED_AREA : WITS_CAUSE_CUT_OFF;
    }
    *work += WORK_PER_PLAN;
    bool failed = state->scratch.failed;
    state->scratch.failed = false;
    return !failed;
}

static bool copy_discs(wt_env *env, wt_search_state *state, const wt_path_request *request)
{
    if (!wt_array_resize(env, &state->discs, request->disc_count))
        return false;
    for (uint32_t i = 0; i < request->disc_count; i++) {
        wt_path_disc disc = request->discs[i];
        float to_end = wt_min(wt_distance3(disc.center.at, state->plan.from.at),
                              wt_distance3(disc.center.at, state->plan.to.at));
        disc.radius = wt_min(disc.radius, 0.98f * to_end);
        state->discs.items[i] = disc;
    }
    return true;
}

static bool on_cheapest_ground(const wt_search_state *state, wt_place place)
{
    return state->plan.costs[state->mesh->polys.items[place.poly].area] == state->plan.least_cost;
}

static void begin_intervals(wt_search_state *state)
{
    state->stage = STAGE_INTERVALS;
    state->work += wt_estimate_init(&state->estimate, state->mesh, &state->plan, true);
    wt_polyanya_begin(&state->intervals, &state->plan, &state->estimate, &state->tiles);
}

static void begin_weighted(wt_search_state *state)
{
    state->stage = STAGE_WEIGHTED;
    bool bounded = state->plan.exact || wt_flat_distance(state->plan.from.at, state->plan.to.at) < SHORT_PATH;
    state->work += wt_estimate_init(&state->estimate, state->mesh, &state->plan, bounded);
    wt_weighted_begin(&state->weighted, &state->plan, &state->estimate, &state->discs, &state->tiles);
}

wits_status wt_path_begin(wt_search *search, const wits_navmesh *mesh, const wt_path_request *request)
{
    wt_search_state *state = search_state_of(search);
    if (!state)
        return WITS_OUT_OF_MEMORY;
    state->stage = STAGE_DONE;
    state->path = (wt_path){.status = WITS_PATH_INVALID};
    state->mesh = mesh;
    state->version = mesh->version;
    state->epoch = mesh->epoch;
    state->landmark_epoch = mesh->landmarks->epoch;
    state->work = 0;
    state->request = *request;
    if (request->costs)
        state->request.costs = memmove(state->own_costs, request->costs, sizeof state->own_costs);
    if (!make_plan(state, &state->plan, &state->cause, &state->work) ||
        !copy_discs(search->env, state, request) ||
        !wt_array_reserve(search->env, &state->tiles.slots, mesh->tiles.count))
        return WITS_OUT_OF_MEMORY;
    state->request.discs = state->discs.items;
    wt_labels_forget(&state->tiles);

    // The shortest path is also the cheapest if it keeps to the cheapest ground, and is far quicker to find.
    if (request->disc_count == 0 && request->climb_cost == 0 && on_cheapest_ground(state, state->plan.from) &&
        on_cheapest_ground(state, state->plan.to))
        begin_intervals(state);
    else
        begin_weighted(state);
    return WITS_OK;
}

wits_path_cause wt_path_destination(const wt_search *search, wt_place *end)
{
    *end = search->state->plan.to;
    return search->state->cause;
}

// Stages. Each runs until the whole search has done `until` work, and is false when memory ran out.

static void begin_refining(wt_search_state *state)
{
    state->stage = STAGE_REFINING;
    state->refinement = (wt_refinement){
        .mesh = state->mesh, .plan = &state->plan, .discs = &state->discs, .route = &state->route};
}

static bool begin_measuring_legs(wt_env *env, wt_search_state *state)
{
    state->stage = STAGE_MEASURING;
    state->legs_done = 0;
    if (!wt_array_reserve(env, &state->corners, state->route.count))
        return false;
    state->corners.items[0] = state->route.items[0].corner;
    state->path = (wt_path){.status = state->cause ? WITS_PATH_PARTIAL : WITS_PATH_COMPLETE,
                            .cause = state->cause,
                            .corners = state->corners.items,
                            .count = 1};
    return true;
}

/// Makes the path of the route, without the legs that have no length.
static void run_measuring(wt_search_state *state, uint64_t until)
{
    const wits_navmesh *mesh = state->mesh;
    const float *costs = state->request.costs ? state->request.costs : mesh->area_costs;
    wt_path *path = &state->path;
    while (state->legs_done + 1 < state->route.count) {
        if (state->work >= until)
            return;
        const wt_path_corner *last = &state->route.items[state->legs_done].corner;
        const wt_path_corner *corner = &state->route.items[++state->legs_done].corner;
        bool walked = last->offmesh == WT_NONE;
        float length = wt_flat_distance(last->at, corner->at);
        path->length += length;
        path->cost += walked ? length * costs[mesh->polys.items[last->poly].area]
                             : wt_leg_cost(mesh, costs, last, corner->at);
        if (state->plan.climb_cost > 0)
            path->cost += state->plan.climb_cost * wt_leg_ascent(mesh, last, corner->at, &state->work);
        if (state->discs.count > 0 && walked)
            path->blocked |= wt_discs_cut(mesh, &state->discs, last->at, corner->at) > 0;
        path->count -=
            length == 0 && walked && (path->count > 1 || state->legs_done + 1 < state->route.count);
        state->corners.items[path->count++] = *corner;
        state->work += WORK_PER_CORNER + state->discs.count;
    }
    state->stage = STAGE_DONE;
}

static bool route_takes_wide_link(const wt_search_state *state)
{
    for (uint32_t i = 0; state->mesh->offmesh_count > 0 && i < state->route.count; i++) {
        uint32_t link = state->route.items[i].corner.offmesh;
        if (link != WT_NONE && wt_offmesh_width(&state->mesh->offmesh_links.items[link]) > 0)
            return true;
    }
    return false;
}

static bool run_checking(wt_env *env, wt_search_state *state, uint64_t until)
{
    const wt_plan *plan = &state->plan;
    uint32_t legs = plan->least_cost == plan->most_cost ? 0 : state->route.count - 1;
    uint32_t areas = legs > 0 ? wt_areas_costing(state->mesh, plan, plan->least_cost) : 0;
    while (state->legs_done < legs) {
        if (state->work >= until)
            return true;
        const wt_bend *bend = &state->route.items[state->legs_done++];
        wt_place from = {bend->corner.at, bend->corner.poly};
        if (bend->corner.offmesh == WT_NONE &&
            (!on_cheapest_ground(state, from) ||
             !wt_leg_clear(state->mesh, from, bend[1].corner.at, areas, &state->work))) {
            begin_weighted(state);
            return true;
        }
    }
    if (!route_takes_wide_link(state))
        return begin_measuring_legs(env, state);
    begin_refining(state);
    return true;
}

static bool run_intervals(wt_search_state *state, uint64_t until)
{
    wt_progress progress = wt_polyanya_run(&state->intervals, until - state->work);
    state->work += state->intervals.work;
    state->intervals.work = 0;
    if (progress == WT_EXHAUSTED)
        begin_weighted(state);
    if (progress != WT_FOUND)
        return progress != WT_OUT_OF_ROOM;
    state->stage = STAGE_CHECKING;
    state->legs_done = 0;
    return wt_polyanya_route(&state->intervals, &state->route);
}

static bool run_weighted(wt_env *env, wt_search_state *state, uint64_t until)
{
    wt_progress progress = wt_weighted_run(&state->weighted, until - state->work);
    state->work += state->weighted.work;
    state->weighted.work = 0;
    if (progress == WT_SEARCHING || progress == WT_OUT_OF_ROOM)
        return progress == WT_SEARCHING;
    begin_refining(state);
    if (progress == WT_FOUND)
        return wt_weighted_route(&state->weighted, &state->route);
    // The components of a damaged navmesh promised a path that is not there.
    if (!wt_array_resize(env, &state->route, 2))
        return false;
    state->route.items[0] = state->route.items[1] = wt_bend_at(state->plan.from);
    state->cause = WITS_CAUSE_CUT_OFF;
    return true;
}

static bool run_refining(wt_env *env, wt_search_state *state, uint64_t until)
{
    bool finished = wt_refine(&state->refinement, until - state->work);
    state->work += state->refinement.work;
    state->refinement.work = 0;
    return !finished || begin_measuring_legs(env, state);
}

static bool run_stage(wt_env *env, wt_search_state *state, uint64_t until)
{
    switch (state->stage) {
    case STAGE_INTERVALS:
        return run_intervals(state, until);
    case STAGE_CHECKING:
        return run_checking(env, state, until);
    case STAGE_WEIGHTED:
        return run_weighted(env, state, until);
    case STAGE_REFINING:
        return run_refining(env, state, until);
    default:
        run_measuring(state, until);
        return true;
    }
}

wits_status wt_path_advance(wt_search *search, uint64_t until, wt_path *path)
{
    wt_search_state *state = search->state;
    bool fine = wt_array_reserve(search->env, &state->tiles.slots, state->mesh->tiles.count);
    while (fine && state->stage != STAGE_DONE && state->work < until)
        fine = run_stage(search->env, state, until);
    if (!fine) {
        state->stage = STAGE_DONE;
        state->path = (wt_path){.status = WITS_PATH_INVALID};
    }
    *path = state->stage == STAGE_DONE ? state->path : (wt_path){.status = WITS_PATH_PENDING};
    path->work = state->work;
    return fine ? WITS_OK : WITS_OUT_OF_MEMORY;
}

wits_status wt_path_find(wt_search *search, const wits_navmesh *mesh, const wt_path_request *request,
                         wt_path *path)
{
    *path = (wt_path){.status = WITS_PATH_INVALID};
    WT_TRY(wt_path_begin(search, mesh, request));
    return wt_path_advance(search, UINT64_MAX, path);
}

// Changes under a search

/// A search also reads a little of the tiles beside those that it covers.
static bool search_nears_tile(const wt_search_state *state, const wt_nav_tile *tile)
{
    for (int32_t z = tile->z - 1; z <= tile->z + 1; z++) {
        for (int32_t x = tile->x - 1; x <= tile->x + 1; x++) {
            uint32_t slot = wt_nav_find_tile(state->mesh, x, z);
            if (slot < state->tiles.slots.capacity && wt_label_of(&state->tiles, slot) != WT_NONE)
                return true;
        }
    }
    return false;
}

static bool search_is_untouched(wt_search_state *state)
{
    const wits_navmesh *mesh = state->mesh;
    bool loaded = mesh->epoch - state->epoch != mesh->version - state->version;
    if (loaded || state->landmark_epoch != mesh->landmarks->epoch || state->discs.count > 0 ||
        !wt_poly_untouched(mesh, state->request.from.poly, state->version) ||
        !wt_poly_untouched(mesh, state->request.to.poly, state->version) ||
        !wt_poly_untouched(mesh, state->plan.to.poly, state->version))
        return false;
    for (uint32_t i = 0; i < mesh->tiles.count; i++)
        if (mesh->tiles.items[i].touched > state->version && search_nears_tile(state, &mesh->tiles.items[i]))
            return false;
    wt_plan plan;
    wits_path_cause cause;
    uint64_t work = 0;
    if (!make_plan(state, &plan, &cause, &work) || cause != state->cause)
        return false;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bits are what is asked for
    if (memcmp(&plan, &state->plan, sizeof plan) != 0)
        return false;
    wt_estimate estimate;
    wt_estimate_init(&estimate, mesh, &plan, state->estimate.bounded);
    return wt_estimate_hash(&estimate) == wt_estimate_hash(&state->estimate);
}

bool wt_path_outdated(wt_search *search)
{
    wt_search_state *state = search->state;
    if (state->mesh->epoch == state->epoch && state->mesh->landmarks->epoch == state->landmark_epoch)
        return false;
    if (!search_is_untouched(state))
        return true;
    state->version = state->mesh->version;
    state->epoch = state->mesh->epoch;
    return false;
}

// Joining another's path

/// The corner of `lead` to walk straight to, or WT_NONE if none is sure to be good enough.
static uint32_t corner_to_join(wt_search_state *state, const wt_path_corner *lead, uint32_t count)
{
    const wits_navmesh *mesh = state->mesh;
    const wt_plan *plan = &state->plan;
    float rest = 0, rate = plan->costs[mesh->polys.items[plan->from.poly].area];
    for (uint32_t i = 0; i + 1 < count; i++)
        rest += wt_leg_cost(mesh, plan->costs, &lead[i], lead[i + 1].at);

    // Whoever stands at a corner could come here first, so the best from here saves at most that walk.
    uint32_t areas = wt_areas_costing(mesh, plan, rate), best = WT_NONE;
    float best_cost = FLT_MAX, bound = 0;
    for (uint32_t i = 0; i < count && i < JOIN_CORNERS; i++) {
        float walk = wt_flat_distance(plan->from.at, lead[i].at) * rate;
        if (wt_leg_clear(mesh, plan->from, lead[i].at, areas, &state->work)) {
            bool unbeatable = i + 1 == count && rate == plan->least_cost && mesh->offmesh_count == 0;
            bound = wt_max(bound, unbeatable ? walk : rest - walk);
            best = walk + rest <= best_cost ? i : best;
            best_cost = wt_min(best_cost, walk + rest);
        }
        if (i + 1 < count)
            rest -= wt_leg_cost(mesh, plan->costs, &lead[i], lead[i + 1].at);
    }
    return best_cost <= bound * JOIN_TOLERANCE ? best : WT_NONE;
}

wits_status wt_path_join(wt_search *search, const wits_navmesh *mesh, const wt_path_request *request,
                         const wt_path_corner *lead, uint32_t lead_count, wt_path *path)
{
    *path = (wt_path){.status = WITS_PATH_INVALID};
    wt_search_state *state = search_state_of(search);
    if (!state)
        return WITS_OUT_OF_MEMORY;
    state->mesh = mesh;
    state->stage = STAGE_DONE;
    state->cause = WITS_CAUSE_NONE;
    state->work = state->discs.count = 0;
    state->request = *request;
    plan_costs(mesh, request, &state->plan);
    uint32_t first = request->disc_count == 0 && request->climb_cost == 0
                         ? corner_to_join(state, lead, lead_count)
                         : WT_NONE;
    path->work = state->work;
    if (first == WT_NONE)
        return WITS_OK;
    if (!wt_array_resize(search->env, &state->route, 1 + lead_count - first))
        return WITS_OUT_OF_MEMORY;
    state->route.items[0] = wt_bend_at(request->from);
    for (uint32_t i = first; i < lead_count; i++)
        state->route.items[1 + i - first] = (wt_bend){lead[i], WT_NONE, 0};
    return begin_measuring_legs(search->env, state) ? wt_path_advance(search, UINT64_MAX, path)
                                                    : WITS_OUT_OF_MEMORY;
}
