// How a trip is going: when a corner is behind, when the agent has arrived, and when it is stuck.
#include "crowd/walker.h"

#define PROGRESS_CORNER_RANGE                                                                                \
    4.0f // sizes within which it tests a corner at every step, and not only now and then

// Arriving among others
#define ARRIVE_PACKING 1.1f     // sizes: n who share a goal fill a disc of this times the root of n
#define ARRIVE_COUNT_RANGE 3.0f // sizes behind the walker out to which they are counted
#define ARRIVE_EASING 0.1f      // the disc grows by this share for each second that it has stalled
#define ARRIVE_TOUCHING 0.2f    // sizes: one that goes back has arrived only this close to another
#define ARRIVE_VEHICLE_GAP 0.1f // sizes: a vehicle cannot be steered nearer than this
#define ARRIVE_PARKING_RANGE                                                                                 \
    8.0f // sizes, beyond its turning radius, within which a vehicle may be shut out by others
#define ARRIVE_RAYS 12

// Stalling
#define STALL_PROGRESS                                                                                       \
    0.5f                // sizes, or seconds at full speed if that is less: getting this much nearer counts
#define STALL_SLOW 0.5f // of its desired speed: slower than this, it is hindered
#define STALL_MOST_HINDERED 2.0f // s
#define STALL_FRESH_PATH 1.0f    // s: a younger path is that of one who keeps after something that moves
#define STALL_YIELDING 0.5f      // s since it gave way within which time counts only at the next rate
#define STALL_YIELDING_RATE 0.3f
#define STALL_FORGIVEN_TIME 2.0f // s since it gave way within which it need win back only the next distance
#define STALL_FORGIVEN 2.0f      // sizes
#define STALL_RESHUFFLE 2.0f     // s between changes of its tiebreak
#define STALL_GOLDEN 0.618f      // the step of the tiebreak, which spreads the values evenly
#define STALL_CORNERED (2 * WT_PATIENCE)
#define STALL_GIVE_UP (3 * WT_PATIENCE)

const wt_neighbor *wt_walker_fellow_at_goal(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (agent->mode != WT_MODE_WALKING && agent->outcome == WT_OUTCOME_NONE)
        return NULL;
    for (const wt_neighbor *neighbor = walker->neighbors;
         neighbor < walker->neighbors + walker->neighbor_count; neighbor++)
        if (wt_distance2(wt_view_of(walker, neighbor)->goal, wt_flat(agent->destination)) <
            WT_SAME_GOAL * walker->size)
            return neighbor;
    return NULL;
}

/// A corner is behind once the agent is past it or outside the line of the next leg, and can see along that.
/// The first test is cheap, and also keeps it to corners that are there for a cost or a body, and not for a
/// wall.
static bool corner_is_behind(const wt_walker *walker, const wt_route_corner *corner)
{
    const wt_agent *agent = walker->agent;
    wt_vec2 offset = wt_flat(wt_sub3(agent->at, corner->at)),
            leg = wt_flat(wt_sub3(corner[1].at, corner->at));
    float squared = wt_dot2(offset, offset);
    if (corner->offmesh != WT_NONE)
        return false;
    if (squared <= wt_square(WT_ON_POINT))
        return true;
    float range = PROGRESS_CORNER_RANGE * walker->size + agent->wall_distance + agent->turn_radius;
    bool near = squared <= wt_square(range), past = near && wt_dot2(leg, offset) > 0;
    if (!past && (wt_cross2(leg, offset) * corner->bend > 0 || !(near || walker->checks)))
        return false;
    if (wt_nav_line_clear(walker->mesh, wt_agent_place(agent), corner[1].at, walker->areas, NULL))
        return true;
    // A long leg may graze a wall far on, which hides its end from all but the corner itself. That is no
    // reason to go back: the path is mended before the agent gets there.
    return past && !wt_slower_than(leg, 2 * range) &&
           wt_nav_sees(walker->mesh, wt_agent_place(agent),
                       wt_add2(wt_flat(corner->at), wt_limit2(leg, 1.5f * range)), walker->areas, NULL);
}

// Arriving

static const wt_route_corner *last_corner_of(const wt_walker *walker)
{
    WT_ASSERT(walker->agent->corner_count > 0);
    return walker->agent->next_corner + walker->agent->corner_count - 1;
}

static void end_trip(const wt_walker *walker, bool at_speed)
{
    wt_agent *agent = walker->agent;
    wits_vec3 end = last_corner_of(walker)->at;
    float range =
        wt_max(wt_flat_distance(agent->at, end), wt_min(wt_stopping_gap(agent, walker->size), walker->size));
    if (wt_agent_goes_home(agent)) {
        wt_agent_set_mode(walker->crowd, walker->slot,
                          wt_agent_parks(agent) ? WT_MODE_PARKED : WT_MODE_STANDING);
    } else {
        wt_agent_halt(walker->crowd, walker->slot,
                      agent->partial ? WT_OUTCOME_UNREACHABLE : WT_OUTCOME_ARRIVED);
        if (!agent->partial && !agent->transit)
            wt_walker_emit(walker, WITS_EVENT_ARRIVED, 0);
    }
    if (!at_speed) {
        agent->home = end;
        agent->home_range = range;
    }
}

/// Whether a body that will not move, or cannot, stands on the goal, and the walker has come up to it.
static bool goal_is_held(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    float gap = wt_stopping_gap(agent, walker->size);
    for (uint32_t i = 0; i < walker->neighbor_count && walker->neighbors[i].gap < walker->size; i++) {
        const wt_body_view *other = wt_view_of(walker, &walker->neighbors[i]);
        float touching = other->radius + walker->radius;
        bool cornered = other->mobility == WT_BODY_STANDS && agent->stalled > STALL_CORNERED;
        if ((cornered || wt_stands_firm(agent, other)) && agent->remaining < 2 * touching &&
            wt_flat_distance(walker->crowd->spots[walker->neighbors[i].slot], wt_agent_goal(agent)) <
                (cornered ? touching + gap : wt_max(touching - gap, other->radius)) &&
            wt_slower_than(other->velocity, WT_AT_REST))
            return true;
    }
    return false;
}

/// Parked vehicles cannot step aside, so those who came first may leave no way in to a goal among them.
static bool goal_is_parked_in(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (!wt_agent_drives(agent) || !agent->stuck ||
        agent->remaining > ARRIVE_PARKING_RANGE * walker->size + agent->turn_radius)
        return false;
    for (uint32_t i = 0; i < walker->neighbor_count && walker->neighbors[i].gap < walker->size; i++) {
        const wt_body_view *other = wt_view_of(walker, &walker->neighbors[i]);
        if (other->drives && other->mobility != WT_BODY_WALKS &&
            wt_dot2(walker->neighbors[i].toward, agent->desired) > 0)
            return true;
    }
    return false;
}

/// How much of the disc round the end of its path, out to where it is, the walls leave.
static float open_share_of_goal(const wt_walker *walker)
{
    const wt_vec2 first = {0.966f, 0.259f}, turn = {0.8660254f, 0.5f}; // 15 and 30 degrees
    const wt_agent *agent = walker->agent;
    const wt_route_corner *end = last_corner_of(walker);
    if (agent->path_version != walker->mesh->version || !wt_poly_exists(walker->mesh, end->poly))
        return 1;
    float sum = 0;
    wt_vec2 ray = wt_scale2(first, agent->remaining);
    for (uint32_t i = 0; i < ARRIVE_RAYS; i++, ray = wt_turn2(ray, turn)) {
        wt_nav_move move;
        wt_nav_walk_flat(walker->mesh, (wt_place){end->at, end->poly}, wt_add2(wt_flat(end->at), ray),
                         walker->areas, &move);
        sum += wt_square(wt_min(move.share + walker->size / agent->remaining, 1));
    }
    return sum / ARRIVE_RAYS;
}

/// How many bodies within `range` of the end of its path have arrived there, each weighted by its area.
static float count_arrived(const wt_walker *walker, float range)
{
    const wt_crowd *crowd = walker->crowd;
    wt_vec2 goal = wt_flat(walker->agent->destination), end = wt_flat(last_corner_of(walker)->at);
    int64_t sum = 0; // in 256ths, which add up the same in any order
    for (wt_grid_walk walk = wt_bodies_near(crowd, end, range); wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            const wt_body_view *other = &crowd->views[crowd->grid.ids[i]];
            if (wt_distance2(other->goal, goal) < WT_SAME_GOAL * walker->size &&
                wt_distance2(wt_v2(crowd->grid.x[i], crowd->grid.z[i]), end) < range)
                sum += wt_round_int(256 * wt_square(other->radius / walker->size));
        }
    return (float)sum / 256;
}

/// Whether the walker is as near as it need get to a goal that others share. They fill a disc round it, or
/// whatever of that the walls leave.
static bool goal_is_filled(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    const wt_neighbor *fellow = wt_walker_fellow_at_goal(walker);
    if (!fellow || fellow->gap > walker->size)
        return false;
    if (wt_agent_goes_home(agent) &&
        (fellow->gap > ARRIVE_TOUCHING * walker->size || agent->stalled < WT_PATIENCE / 2))
        return false;
    float count = count_arrived(walker, agent->remaining + ARRIVE_COUNT_RANGE * walker->size);
    float filled = agent->stopping_distance + ARRIVE_PACKING * walker->size * sqrtf(count);
    if (walker->checks && agent->hindered > 0)
        filled /= sqrtf(open_share_of_goal(walker));
    // In the end it allows that they stand in single file.
    return agent->remaining < filled * (1 + ARRIVE_EASING * agent->stalled) ||
           (agent->stalled > STALL_GIVE_UP && agent->remaining < 2 * walker->size * count);
}

static bool can_get_no_nearer(const wt_walker *walker)
{
    return (wt_agent_goes_home(walker->agent) && walker->agent->stalled > STALL_GIVE_UP) ||
           goal_is_held(walker) || goal_is_parked_in(walker) || goal_is_filled(walker);
}

static void check_arrival(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (agent->need != WT_NEED_NOTHING ||
        (agent->order == WT_ORDER_ESCORT && !wt_slower_than(agent->order_velocity, WT_AT_REST)))
        return;
    float least = wt_agent_drives(agent) ? ARRIVE_VEHICLE_GAP * walker->size : WT_ON_POINT;
    if (agent->remaining <= wt_max(wt_stopping_gap(agent, walker->size), least)) {
        // A link may be long, and yet of no length from above.
        for (uint32_t i = 0; i < agent->corner_count; i++)
            if (agent->next_corner[i].offmesh != WT_NONE)
                return;
        end_trip(walker, !agent->auto_braking && !wt_agent_goes_home(agent));
    } else if (walker->looks && can_get_no_nearer(walker)) {
        end_trip(walker, false);
    }
}

// Stalling

/// What a walker tries as it stays stalled, given how long it had been before this turn.
static void try_remedies(const wt_walker *walker, float before)
{
    wt_agent *agent = walker->agent;
    // A walker that has right of way and still gets nowhere may have pinned another against a wall. With a
    // new tiebreak, that one may get to go first.
    if (agent->since_yield > WT_PATIENCE &&
        wt_floor_int(agent->stalled / STALL_RESHUFFLE) != wt_floor_int(before / STALL_RESHUFFLE))
        agent->tiebreak += agent->tiebreak < 1 - STALL_GOLDEN ? STALL_GOLDEN : STALL_GOLDEN - 1;
    // It plans round what blocks it after a moment, and then at each doubling of the time.
    bool again = wt_highest_bit((uint64_t)(agent->stalled / WT_PATIENCE) * 2 + 1) !=
                 wt_highest_bit((uint64_t)(before / WT_PATIENCE) * 2 + 1);
    if (again && (walker->obstructed || agent->stuck)) {
        agent->blockage = agent->at;
        agent->detours = true;
        wt_agent_want_path(walker->crowd, walker->slot);
    }
}

static void check_stall(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (agent->remaining < agent->best_remaining - STALL_PROGRESS * wt_min(walker->size, agent->speed)) {
        agent->best_remaining = agent->remaining;
        agent->stalled = 0;
        agent->stuck = false;
        return;
    }
    // An agent that keeps pace with something moving, or that is made to wait, is not failing.
    bool in_stride =
        agent->hindered == 0 && !walker->obstructed && wt_dot2(agent->velocity, agent->desired) > 0;
    // Two that go back past each other take turns to give way, and that never ends by itself.
    bool goes_home = wt_agent_goes_home(agent), jostled = goes_home && !wt_walker_has_cause(walker);
    if (wt_agent_waits(agent) || agent->speed == 0 || (in_stride && agent->path_age < STALL_FRESH_PATH) ||
        (walker->yielding && goes_home && !jostled && agent->returns <= WT_MAX_RETURNS)) {
        agent->best_remaining = agent->remaining;
        return;
    }
    // Giving way mostly ends by itself, and the ground lost need not all be won back to count as progress.
    // Pacing to and fro before an obstacle must not count so.
    if (agent->since_yield < STALL_FORGIVEN_TIME && !walker->obstructed && !jostled)
        agent->best_remaining =
            wt_max(agent->best_remaining, agent->remaining - STALL_FORGIVEN * walker->size);
    float before = agent->stalled;
    bool yields = agent->since_yield < STALL_YIELDING && !walker->obstructed;
    wt_run_timer(&agent->stalled, (yields ? STALL_YIELDING_RATE : 1) * walker->elapsed);
    if (goes_home)
        return;
    try_remedies(walker, before);
    if (agent->stalled > walker->crowd->def.stuck_time && !agent->stuck && !in_stride) {
        agent->stuck = true;
        wt_walker_emit(walker, WITS_EVENT_STUCK, 0);
    }
}

void wt_walker_progress(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (!wt_agent_travels(agent))
        return;
    bool slow = !walker->turning && wt_dot2(agent->velocity, agent->desired) <
                                        STALL_SLOW * wt_dot2(agent->desired, agent->desired);
    agent->hindered = wt_clamp(agent->hindered + (slow ? walker->dt : -walker->dt), 0, STALL_MOST_HINDERED);
    if (agent->corner_count == 0) {
        agent->remaining = wt_flat_distance(agent->at, wt_agent_goal(agent));
        return;
    }
    while (agent->corner_count > 1 && corner_is_behind(walker, agent->next_corner))
        wt_agent_pass_corners(agent, 1);
    const wt_route_corner *corner = agent->next_corner;
    agent->remaining = wt_flat_distance(agent->at, corner->at) + corner->beyond;
    // Neither the planner's backlog nor a slow turn is a fault of the path.
    if (walker->looks && !wt_agent_awaits_path(agent) && !walker->turning)
        check_stall(walker);
    check_arrival(walker);
}
