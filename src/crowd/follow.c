// Following a path: where to make for, when a corner is behind, and when the trip is over.
#include "crowd/walker.h"

#define FOLLOW_REPLAN_AGE 0.5f   // seconds for which a path serves a destination that creeps
#define FOLLOW_SHORTCUT_AGE 5.0f // seconds between looks for a shorter way, while the navmesh changes
/// Two that each stand in the way of the other's place would push for ever. They stop after this many tries.
#define FOLLOW_RETURNS 2
#define FOLLOW_PATIENCE 1.0f // seconds without progress before it tries something else

/// The nearest neighbour that has arrived at this one's destination, or null.
static const wt_neighbor *fellow_at_goal(const wt_walker *walker)
{
    wt_vec2 goal = wt_flat(walker->agent->destination);
    for (uint32_t i = 0; i < walker->neighbor_count && walker->agent->activity != WITS_AGENT_IDLE; i++)
        if (wt_distance2(walker->crowd->presences[walker->neighbors[i].slot].goal, goal) <
            1.8f * walker->size)
            return &walker->neighbors[i];
    return NULL;
}

static void measure_remaining(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (agent->corner_count == 0) {
        agent->remaining = wt_flat_distance(agent->at, wt_agent_goal(agent));
        return;
    }
    const wt_route_corner *corner = wt_corners_of(walker->crowd, agent);
    agent->remaining = wt_flat_distance(agent->at, corner->at) + corner->beyond;
}

static void pass_corner(wt_agent *agent)
{
    agent->first_corner++;
    agent->corner_count--;
}

/// A corner is behind once the agent is outside the line of the next leg, and can see along it. The first
/// test is cheap, and also keeps it to corners that are there for a cost or a body, and not for a wall.
static void pass_corners(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    while (agent->corner_count > 1) {
        const wt_route_corner *corner = wt_corners_of(walker->crowd, agent);
        wt_vec2 offset = wt_flat(wt_sub3(agent->at, corner->at));
        wt_vec2 leg = wt_flat(wt_sub3(corner[1].at, corner->at));
        float squared = wt_dot2(offset, offset);
        if (corner->way != WT_NONE)
            return;
        if (squared > wt_square(0.01f)) {
            bool outside = wt_cross2(leg, offset) * corner->bend <= 0;
            if (!outside || (squared > wt_square(4 * walker->size) && !walker->checks) ||
                !wt_route_clear(walker->mesh, wt_agent_place(agent), corner[1].at, walker->areas, NULL))
                return;
        }
        pass_corner(agent);
    }
}

// Looking over the path, now and then

static bool goal_has_opened(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    const wits_filter *filter = wt_filter_of(walker->crowd, agent);
    wt_nav_scratch *scratch = &walker->crowd->workers[walker->worker].scratch;
    wt_place goal;
    return wt_nav_footing(walker->mesh, agent->destination, filter->snap, filter->areas, filter->prefer_below,
                          &goal) &&
           wt_nav_reachable(walker->mesh, scratch, agent->poly, goal.poly, filter->areas);
}

/// Without repathing, a path that has broken is the end of the trip.
static void mind_changed_ground(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    bool repaths = agent->flags & WT_AGENT_REPATHS;
    bool whole = wt_route_review(walker->crowd, agent);
    if (!whole && !repaths && agent->activity == WITS_AGENT_WALKING) {
        wt_agent_halt(agent, WITS_AGENT_UNREACHABLE);
        agent->flags |= WT_AGENT_PARTIAL;
        wt_walker_emit(walker, WITS_EVENT_UNREACHABLE, walker->crowd->words[WT_WORD_PATH_BROKEN]);
        return;
    }
    bool opened = repaths && (agent->flags & WT_AGENT_PARTIAL) && goal_has_opened(walker);
    bool roundabout = repaths && agent->path_age > FOLLOW_SHORTCUT_AGE &&
                      agent->remaining > 1.25f * wt_flat_distance(agent->at, wt_agent_goal(agent)) + 1;
    if (!whole || opened || roundabout)
        wt_agent_want_path(walker->crowd, walker->slot);
}

static void check_path(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (agent->flags & WT_AGENT_PENDING)
        return;
    if (agent->path_version != walker->mesh->version)
        mind_changed_ground(walker);
    if (agent->corner_count == 0 || (agent->flags & WT_AGENT_PENDING))
        return;
    if (!wt_route_clear(walker->mesh, wt_agent_place(agent), wt_corners_of(walker->crowd, agent)->at,
                        walker->areas, NULL)) {
        bool creeping = agent->flags & WT_AGENT_CREEPING;
        wt_agent_want_path(walker->crowd, walker->slot);
        wt_agent_flag(agent, WT_AGENT_ASTRAY, !creeping);
    } else if (agent->activity == WITS_AGENT_WALKING && agent->avoidance != WITS_AVOIDANCE_NONE &&
               (agent->hindered > 0.5f || agent->gate_in > agent->gate_out ||
                walker->crowd->near_gate[walker->slot])) {
        wt_walker_find_gate(walker);
    }
}

// What it wants

/// One that stands and has been moved off its place goes back, once it is left in peace.
static void mind_home(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (agent->activity == WITS_AGENT_UNREACHABLE && walker->checks && (agent->flags & WT_AGENT_REPATHS) &&
        agent->path_version != walker->mesh->version) {
        agent->path_version = walker->mesh->version;
        if (goal_has_opened(walker)) {
            agent->activity = WITS_AGENT_IDLE;
            wt_agent_head_for(walker->crowd, walker->slot, agent->destination);
            return;
        }
    }
    // At a shared goal, all who have been moved close in again, so that no gaps are left.
    if (agent->calm == 0 && fellow_at_goal(walker))
        agent->slack = wt_min(agent->slack, wt_max(agent->stopping_distance, walker->size));
    if (agent->calm > 0.3f && agent->speed > 0 && wt_dot2(agent->velocity, agent->velocity) < 0.01f &&
        wt_flat_distance(agent->at, agent->home) > agent->slack + 0.3f * walker->size) {
        wt_agent_drop_path(agent);
        agent->flags |= WT_AGENT_RETURNING;
        agent->returns += agent->returns < UINT8_MAX;
        wt_agent_want_path(walker->crowd, walker->slot);
    } else if (agent->calm >= WT_CALM && !(agent->flags & WT_AGENT_AWAY)) {
        agent->returns = 0;
        agent->setbacks = 0;
    }
}

/// The speed at which it can still make the next corner, and stop at the end.
static float speed_for_path(const wt_walker *walker, float to_corner, float bend)
{
    const wt_agent *agent = walker->agent;
    float speed = wt_min(wt_min(agent->speed, walker->most_speed), agent->remaining / walker->dt);
    if ((agent->flags & (WT_AGENT_BRAKES | WT_AGENT_RETURNING)) || agent->corner_count == 0) {
        float gap = wt_max(wt_stopping_gap(agent, walker->size) - 0.02f, 0);
        speed = wt_min(speed, wt_braking_speed(agent, agent->remaining - gap, 0));
    }
    // It swings wide of the next leg by (v sin a)^2 / 2 acceleration, which this keeps to about its radius.
    float swing = 2 * agent->acceleration * walker->size;
    if (wt_square(speed * bend) > swing)
        speed = wt_min(speed, wt_braking_speed(agent, to_corner, sqrtf(swing) / fabsf(bend)));
    return speed;
}

static void want_along_path(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    const wt_route_corner *corner = agent->corner_count ? wt_corners_of(walker->crowd, agent) : NULL;
    wt_vec2 offset = wt_flat(wt_sub3(corner ? corner->at : wt_agent_goal(agent), agent->at));
    float distance = wt_length2(offset), bend = corner && corner->way == WT_NONE ? corner->bend : 0;
    agent->remaining = distance + (corner ? corner->beyond : 0);
    if (distance < 1e-6f)
        offset = wt_v2(0, 0);
    else if (bend != 0 && !(agent->stalled > FOLLOW_PATIENCE && walker->neighbor_count == 0))
        offset = wt_along2(offset, wt_left2(offset),
                           wt_min(0.4f * walker->size / distance, 0.7f) * (bend > 0 ? -1 : 1));
    wt_vec2 way = wt_unit2(offset);
    float speed = speed_for_path(walker, distance, bend);
    agent->desired = wt_scale2(way, speed);

    agent->flags &= ~(uint32_t)WT_AGENT_WAITING;
    if (agent->gate)
        speed = wt_min(speed, wt_walker_mind_gate(walker));
    if (agent->flags & WT_AGENT_WAITING) { // it must not hold a link against those whom it waits for
        walker->crowd->calls[walker->slot] &= ~WT_CALL_LINK;
        agent->flags &= ~(uint32_t)WT_AGENT_ADMITTED;
    } else if (corner && corner->way != WT_NONE) {
        speed = wt_min(speed, wt_walker_mind_link(walker));
    }
    walker->wanted = wt_scale2(way, speed);

    // In sight of its place, an escort matches the leader, and closes in gently.
    if (agent->order == WT_ORDER_ESCORT && agent->corner_count <= 1 &&
        agent->activity == WITS_AGENT_WALKING) {
        walker->wanted = wt_along2(agent->drift, way, wt_min(speed, 2 * distance));
        agent->desired = walker->wanted = wt_limit2(walker->wanted, agent->speed);
    }
    if (agent->flags & WT_AGENT_USHERED) {
        agent->flags = (agent->flags | WT_AGENT_WAITING) & ~(uint32_t)WT_AGENT_USHERED;
        walker->wanted = agent->retreat;
        walker->rank = WT_RANK_USHERED;
        // It looks where it goes, and then back at the lane.
        agent->desired = wt_dot2(agent->retreat, agent->retreat) > 0 ? agent->retreat : agent->desired;
    }
}

void wt_walker_follow(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (!wt_agent_travels(agent))
        mind_home(walker);
    else if (walker->checks)
        check_path(walker);
    if (!wt_agent_travels(agent))
        return;
    agent->path_age = wt_min(agent->path_age + walker->dt, 1e6f);
    if ((agent->flags & WT_AGENT_CREEPING) &&
        (agent->path_age > FOLLOW_REPLAN_AGE ||
         wt_distance3(agent->destination, agent->planned) > 0.1f * agent->remaining))
        wt_agent_want_path(walker->crowd, walker->slot);

    // The further from its place, the sooner it is let through. At a shared goal, one place is like another.
    float astray = wt_clamp((agent->remaining - agent->slack) / walker->size - 1, 0,
                            WT_RANK_STANDING - WT_RANK_RETURNING);
    if (agent->flags & WT_AGENT_LEAVING)
        walker->rank = WT_RANK_LEAVING + 2 * agent->manner +
                       (float)((agent->lent_priority - agent->priority) * WT_RANKS);
    else if (agent->flags & WT_AGENT_RETURNING)
        walker->rank =
            WT_RANK_STANDING - (fellow_at_goal(walker) || agent->returns > FOLLOW_RETURNS ? 0 : astray);
    else if (agent->order == WT_ORDER_ESCORT)
        walker->rank = WT_RANK_ESCORTING + 5 * agent->manner;
    else
        walker->rank = WT_RANK_WALKING + 50 * agent->manner;
    want_along_path(walker);
}

bool wt_walker_dash(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (agent->acceleration * walker->dt < agent->speed || agent->corner_count < 2)
        return false;
    float speed = wt_length2(walker->wanted), left = speed * walker->dt;
    if (walker->neighbor_count > 0 || walker->crowd->first_notes[walker->slot] ||
        (agent->flags & WT_AGENT_WAITING) || !(agent->flags & WT_AGENT_MOVES_ACTOR) ||
        wt_dot2(agent->shove, agent->shove) > 0)
        return false;
    const wt_route_corner *corner = wt_corners_of(walker->crowd, agent);
    if (corner->way != WT_NONE || wt_flat_distance(agent->at, corner->at) > left)
        return false;
    for (;; pass_corner(agent), corner++) {
        wt_vec2 leg = wt_flat(wt_sub3(corner->at, agent->at));
        wt_nav_move move;
        wt_nav_walk(walker->mesh, wt_agent_place(agent), wt_add2(wt_flat(agent->at), wt_limit2(leg, left)),
                    walker->areas, &move);
        left -= wt_flat_distance(agent->at, move.end.at);
        agent->at = move.end.at;
        agent->poly = move.end.poly;
        agent->velocity = wt_scale2(wt_unit2(leg), speed);
        if (left <= 0 || wt_flat_distance(agent->at, corner->at) > 0.01f || agent->corner_count == 1 ||
            corner->way != WT_NONE)
            return true;
    }
}

// How it is getting on

static void end_trip(const wt_walker *walker, bool at_speed)
{
    wt_agent *agent = walker->agent;
    wits_vec3 end =
        agent->corner_count ? wt_corners_of(walker->crowd, agent)[agent->corner_count - 1].at : agent->home;
    float slack =
        wt_max(wt_flat_distance(agent->at, end), wt_min(wt_stopping_gap(agent, walker->size), walker->size));
    bool returning = agent->flags & WT_AGENT_RETURNING, partial = agent->flags & WT_AGENT_PARTIAL;
    uint32_t away = agent->flags & WT_AGENT_AWAY;
    uint16_t setbacks = returning ? agent->setbacks : 0;
    wt_agent_halt(agent, returning ? agent->activity : partial ? WITS_AGENT_UNREACHABLE : WITS_AGENT_ARRIVED);
    agent->flags |= away;
    agent->setbacks = setbacks;
    if (!at_speed) {
        agent->home = end;
        agent->slack = slack;
    }
    if (!returning && !partial)
        wt_walker_emit(walker, WITS_EVENT_ARRIVED, 0);
}

/// Whether a body that will not move, or cannot, stands on the goal, and the walker has come up to it.
static bool goal_is_held(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    float gap = wt_stopping_gap(agent, walker->size);
    for (uint32_t i = 0; i < walker->neighbor_count && walker->neighbors[i].gap < walker->size; i++) {
        uint32_t slot = walker->neighbors[i].slot;
        const wt_presence *other = &walker->crowd->presences[slot];
        float touching = other->radius + walker->radius;
        bool cornered = other->bearing == WT_BEARING_STANDS && agent->stalled > 2 * FOLLOW_PATIENCE;
        if ((cornered || wt_stands_firm(agent, other)) && agent->remaining < 2 * touching &&
            wt_flat_distance(walker->crowd->spots[slot], wt_agent_goal(agent)) <
                (cornered ? touching + gap : wt_max(touching - gap, other->radius)) &&
            wt_dot2(other->velocity, other->velocity) < 0.01f)
            return true;
    }
    return false;
}

/// How much of the disc round the end of its path, out to where it is, the walls leave.
static float open_share_of_goal(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    const wt_route_corner *end = wt_corners_of(walker->crowd, agent) + agent->corner_count - 1;
    if (agent->path_version != walker->mesh->version || !wt_poly_exists(walker->mesh, end->poly))
        return 1;
    float sum = 0;
    wt_vec2 ray = wt_v2(0.966f * agent->remaining, 0.259f * agent->remaining);
    for (uint32_t i = 0; i < 12; i++, ray = wt_turn2(ray, wt_v2(0.8660254f, 0.5f))) {
        wt_nav_move move;
        wt_nav_walk_flat(walker->mesh, (wt_place){end->at, end->poly}, wt_add2(wt_flat(end->at), ray),
                         walker->areas, &move);
        sum += wt_square(wt_min(move.share + walker->size / agent->remaining, 1));
    }
    return sum / 12;
}

/// Whether it is as near as it need get to a goal that others share. They fill a disc round it, or whatever
/// of that the walls leave.
static bool goal_is_filled(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    const wt_neighbor *fellow = fellow_at_goal(walker);
    if (!fellow || fellow->gap > walker->size)
        return false;
    bool returning = agent->flags & WT_AGENT_RETURNING;
    if (returning && (fellow->gap > 0.2f * walker->size || agent->stalled < 0.5f * FOLLOW_PATIENCE))
        return false;
    float count = wt_walker_count_arrived(walker, agent->remaining + 3 * walker->size);
    float filled = agent->stopping_distance + 1.1f * walker->size * sqrtf(count);
    if (walker->checks && agent->hindered > 0)
        filled /= sqrtf(open_share_of_goal(walker));
    return agent->remaining < filled * (1 + 0.1f * agent->stalled) ||
           (agent->stalled > 3 * FOLLOW_PATIENCE && agent->remaining < 2 * walker->size * count);
}

static void mind_stall(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    float before = agent->stalled;
    if (agent->remaining < agent->nearest - wt_min(0.5f * walker->size, 0.5f * agent->speed)) {
        agent->nearest = agent->remaining;
        agent->stalled = 0;
        agent->flags &= ~(uint32_t)WT_AGENT_STUCK;
        return;
    }
    // One that keeps pace with something moving, or that is made to wait, is not failing.
    bool in_stride =
        agent->hindered == 0 && !walker->obstructed && wt_dot2(agent->velocity, agent->desired) > 0;
    // Two that go back past each other take turns to give way, and that never ends by itself.
    bool jostled = (agent->flags & WT_AGENT_RETURNING) &&
                   walker->rank >= (float)(agent->priority * WT_RANKS + WT_RANK_RETURNING);
    if ((agent->flags & WT_AGENT_WAITING) || agent->speed == 0 || (in_stride && agent->path_age < 1) ||
        (walker->yielding && !jostled && (agent->flags & WT_AGENT_RETURNING) &&
         agent->returns <= FOLLOW_RETURNS)) {
        agent->nearest = agent->remaining;
        return;
    }
    // Giving way mostly ends by itself, and what it lost need not all be won back to count as progress.
    // Pacing to and fro before an obstacle must not count so.
    bool giving_way = agent->calm < 0.5f && !walker->obstructed;
    if (agent->calm < 2 && !walker->obstructed && !jostled)
        agent->nearest = wt_max(agent->nearest, agent->remaining - 2 * walker->size);
    agent->stalled = wt_min(agent->stalled + (giving_way ? 0.3f : 1) * walker->dt, 1e5f);
    if (agent->flags & WT_AGENT_RETURNING)
        return;
    // One that has its way and still gets nowhere may have pinned another. It lets someone else lead.
    if (agent->calm > FOLLOW_PATIENCE && wt_floor_int(agent->stalled / 2) != wt_floor_int(before / 2))
        agent->manner += agent->manner < 0.382f ? 0.618f : -0.382f;
    // It plans round what blocks it after a moment, and then at each doubling of the time.
    bool again = wt_highest_bit((uint64_t)(agent->stalled / FOLLOW_PATIENCE) * 2 + 1) !=
                 wt_highest_bit((uint64_t)(before / FOLLOW_PATIENCE) * 2 + 1);
    if (again && (walker->obstructed || (agent->flags & WT_AGENT_STUCK))) {
        agent->blockage = agent->at;
        agent->flags |= WT_AGENT_WARY;
        wt_agent_want_path(walker->crowd, walker->slot);
    }
    if (agent->stalled > walker->crowd->def.stuck_time && !(agent->flags & WT_AGENT_STUCK) && !in_stride) {
        agent->flags |= WT_AGENT_STUCK;
        wt_walker_emit(walker, WITS_EVENT_STUCK, 0);
    }
}

void wt_walker_progress(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (!wt_agent_travels(agent))
        return;
    pass_corners(walker);
    measure_remaining(walker);
    bool slow = wt_dot2(agent->velocity, agent->desired) < 0.5f * wt_dot2(agent->desired, agent->desired);
    agent->hindered =
        slow ? wt_min(agent->hindered + walker->dt, 2) : wt_max(agent->hindered - walker->dt, 0);
    if (agent->corner_count == 0)
        return;
    mind_stall(walker);
    if (agent->flags & (WT_AGENT_PENDING | WT_AGENT_CREEPING))
        return;
    if (agent->order == WT_ORDER_ESCORT && wt_dot2(agent->drift, agent->drift) > 0.01f)
        return;
    // A link may be long, and yet of no length from above.
    const wt_route_corner *corners = wt_corners_of(walker->crowd, agent);
    if (agent->remaining <= wt_max(wt_stopping_gap(agent, walker->size), 0.01f)) {
        for (uint32_t i = 0; i < agent->corner_count; i++)
            if (corners[i].way != WT_NONE)
                return;
        end_trip(walker, !(agent->flags & (WT_AGENT_BRAKES | WT_AGENT_RETURNING)));
    } else if (((agent->flags & WT_AGENT_RETURNING) && agent->stalled > 3 * FOLLOW_PATIENCE) ||
               goal_is_held(walker) || goal_is_filled(walker)) {
        end_trip(walker, false);
    }
}
