// Path following: checking that the path still serves, and the velocity that an agent wants along it.
#include "crowd/walker.h"

#define FOLLOW_REFRESH_AGE 0.5f   // s for which a path serves a destination that creeps
#define FOLLOW_REFRESH_PACE 0.01f // s for each metre of a long one, whose near end such a creep hardly moves
#define FOLLOW_REFRESH_SHARE                                                                                 \
    0.1f // of the path's length: it is planned sooner if the destination creeps so far
#define FOLLOW_SHORTCUT_AGE 5.0f // s between searches for a shorter path, while the navmesh changes
#define FOLLOW_DETOUR 1.25f      // times the straight line, and a metre: a shorter path is not worth a search
#define FOLLOW_HELD_UP 0.5f      // s of being hindered, after which it looks for a chokepoint
#define FOLLOW_SETTLE_TIME 0.3f  // s of peace before one that was moved goes back
#define FOLLOW_PRESSING_GAP                                                                                  \
    1.8f // sizes within which one behind presses on a member of a group; fully, at half that
#define FOLLOW_LAST_STRETCH 10.0f  // sizes
#define FOLLOW_OFF_HOME 0.3f       // sizes beyond `home_range` from which it does so
#define FOLLOW_FAR_FROM_HOME 15.0f // sizes: up to here, the further off its place has right of way
#define FOLLOW_OVERSHOOT 0.02f     // m past its stopping gap that it brakes for, so that it does get there
#define FOLLOW_ESCORT_RATE 2.0f    // 1/s at which an escort closes on its place
#define FOLLOW_FORWARD_ARC 1.5f    // sizes: the radius on which one that walks forward takes a right angle
#define FOLLOW_BLIND_BERTH 2.0f    // sizes short of a wall at which one that waits for a path stops

// Looking over the path, now and then

static bool goal_has_opened(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    wt_nav_scratch *scratch = &walker->crowd->workers[walker->worker].scratch;
    wt_place goal;
    return wt_agent_find_goal(walker->crowd, agent, &goal) &&
           (walker->areas >> walker->mesh->polys.items[goal.poly].area & 1) &&
           wt_nav_reachable(walker->mesh, scratch, agent->poly, goal.poly, walker->areas);
}

/// Without repathing, a path that has broken is the end of the trip.
static void check_changed_navmesh(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    bool whole = wt_route_review(walker->crowd, agent);
    if (!whole && !agent->auto_repath && agent->mode == WT_MODE_WALKING) {
        wt_agent_halt(walker->crowd, walker->slot, WT_OUTCOME_UNREACHABLE);
        agent->partial = true;
        wt_walker_emit(walker, WITS_EVENT_UNREACHABLE, walker->crowd->words[WT_WORD_PATH_BROKEN]);
        return;
    }
    bool opened =
        agent->auto_repath && agent->partial && agent->mode == WT_MODE_WALKING && goal_has_opened(walker);
    bool roundabout =
        agent->auto_repath && agent->path_age > FOLLOW_SHORTCUT_AGE &&
        agent->remaining > FOLLOW_DETOUR * wt_flat_distance(agent->at, wt_agent_goal(agent)) + 1;
    if (!whole || opened || roundabout)
        wt_agent_want_path(walker->crowd, walker->slot);
}

/// Whether it is held up by someone who is bound the other way, and not just pushed back, with some way still
/// to go. A mob round one goal is not.
static bool meets_traffic(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (agent->hindered <= FOLLOW_HELD_UP ||
        (agent->corner_count == 1 && agent->remaining < FOLLOW_LAST_STRETCH * walker->size))
        return false;
    wt_vec2 onward = wt_flat(wt_sub3(agent->next_corner->at, agent->at));
    for (uint32_t i = 0; i < walker->neighbor_count; i++) {
        const wt_body_view *other = wt_view_of(walker, &walker->neighbors[i]);
        if (other->mobility == WT_BODY_WALKS && wt_dot2(other->desired, onward) < 0)
            return true;
    }
    return false;
}

static bool may_face_chokepoint(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (agent->chokepoint_in > agent->chokepoint_out)
        return true;
    // One who is held up is still on the stretch that it has lately found open.
    if (agent->in_the_open > 0 && agent->hindered > 0)
        return false;
    return walker->crowd->near_chokepoint[walker->slot] || meets_traffic(walker);
}

static void check_path(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (!wt_agent_awaits_path(agent) && agent->path_version != walker->mesh->version)
        check_changed_navmesh(walker);
    agent->in_the_open -= agent->in_the_open > 0;
    if (agent->corner_count == 0 || wt_agent_awaits_path(agent))
        return;
    if (!wt_nav_line_clear(walker->mesh, wt_agent_place(agent), agent->next_corner->at, walker->areas,
                           NULL)) {
        bool rest_is_good = agent->need == WT_NEED_NOTHING;
        wt_agent_want_path(walker->crowd, walker->slot);
        agent->need = rest_is_good ? WT_NEED_REJOIN : WT_NEED_PATH;
    } else if (agent->mode == WT_MODE_WALKING && agent->avoidance != WITS_AVOIDANCE_NONE &&
               may_face_chokepoint(walker)) {
        wt_walker_find_chokepoint(walker);
    }
}

// Standing

/// One whose goal was out of reach sets out again when the navmesh gives it a path. Returns whether it has.
static bool retry_unreachable(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (agent->outcome != WT_OUTCOME_UNREACHABLE || !walker->checks || !agent->auto_repath ||
        agent->path_version == walker->mesh->version)
        return false;
    agent->path_version = walker->mesh->version;
    if (!goal_has_opened(walker))
        return false;
    wt_agent_set_mode(walker->crowd, walker->slot, WT_MODE_WALKING);
    return true;
}

/// One that has been moved off its place goes back, once it is left in peace.
static void check_home(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    // At a shared goal, all who have been moved close in again, so that no gaps are left.
    if (agent->since_yield == 0 && wt_walker_fellow_at_goal(walker))
        agent->home_range = wt_min(agent->home_range, wt_max(agent->stopping_distance, walker->size));
    if (agent->since_yield > FOLLOW_SETTLE_TIME && agent->speed > 0 &&
        wt_slower_than(agent->velocity, WT_AT_REST) &&
        wt_flat_distance(agent->at, agent->home) > agent->home_range + FOLLOW_OFF_HOME * walker->size) {
        agent->returns += agent->returns < UINT8_MAX;
        wt_agent_set_mode(walker->crowd, walker->slot,
                          wt_agent_parks(agent) ? WT_MODE_REPARKING : WT_MODE_RETURNING);
    } else if (agent->since_yield >= WT_YIELD_MEMORY && !wt_agent_parks(agent)) {
        agent->returns = agent->setbacks = 0;
    }
}

// What it wants

static void take_travelling_role(wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (agent->mode == WT_MODE_WALKING) {
        wt_walker_take_role(walker, agent->order == WT_ORDER_ESCORT ? WT_ROLE_ESCORTING : WT_ROLE_WALKING,
                            agent->tiebreak);
    } else if (agent->mode == WT_MODE_LEAVING) {
        walker->right_of_way = wt_right_of_way_for(agent->lent_priority, WT_ROLE_LEAVING, agent->tiebreak);
    } else if (!wt_walker_fellow_at_goal(walker) && agent->returns <= WT_MAX_RETURNS) {
        // The further from its place, the sooner it is let through. At a shared goal, any place will do.
        float off = ((agent->remaining - agent->home_range) / walker->size - 1) / FOLLOW_FAR_FROM_HOME;
        wt_walker_take_role(walker, WT_ROLE_RETURNING, 1 - wt_clamp(off, 0, 1));
    }
}

/// The speed at which it can still make the next corner, and stop at the end.
static float speed_for_path(const wt_walker *walker, float to_corner, float bend)
{
    const wt_agent *agent = walker->agent;
    float speed = wt_min(wt_min(agent->speed, walker->most_speed), agent->remaining / walker->dt);
    if (agent->auto_braking || wt_agent_goes_home(agent) || agent->corner_count == 0) {
        float gap = wt_max(wt_stopping_gap(agent, walker->size) - FOLLOW_OVERSHOOT, 0);
        speed = wt_min(speed, wt_braking_speed(agent, agent->remaining - gap, 0));
    }
    // It swings wide of the next leg by (v sin a)^2 / 2 acceleration, which this keeps to about its radius.
    float swing = 2 * agent->acceleration * walker->size;
    if (wt_square(speed * bend) > swing && !wt_agent_drives(agent))
        speed = wt_min(speed, wt_braking_speed(agent, to_corner, sqrtf(swing) / fabsf(bend)));
    if (bend != 0 && (wt_agent_walks_forward(agent) || wt_agent_drives(agent))) {
        float arc =
            wt_max(FOLLOW_FORWARD_ARC * walker->size, wt_agent_drives(agent) ? agent->turn_radius : 0);
        float turning = agent->angular_speed * WT_RADIANS * arc / wt_max(bend * bend, 0.01f);
        speed = wt_min(speed, wt_braking_speed(agent, to_corner - walker->size, turning));
    }
    return speed;
}

/// An agent that waits for a path has an old one or a straight line, and either may end at a wall.
static float speed_without_path(const wt_walker *walker, wt_vec2 offset)
{
    const wt_agent *agent = walker->agent;
    float berth = FOLLOW_BLIND_BERTH * walker->size;
    float braking = wt_square(agent->speed) / (2 * WT_BRAKING_SHARE * agent->acceleration + 0.001f);
    // It stops short of a corner, which lies on a wall.
    wt_vec2 probe = wt_scale2(wt_unit2(offset), wt_clamp(wt_length2(offset) - walker->size, 0,
                                                         braking + berth + agent->speed * walker->dt));
    wt_nav_move move;
    if (!wt_walker_meets_wall(walker, wt_add2(wt_flat(agent->at), probe), &move))
        return FLT_MAX;
    float room = wt_max(wt_length2(probe) * move.share - berth, 0);
    return wt_min(wt_braking_speed(agent, room, 0), room / walker->dt);
}

/// A member who is ahead waits for the rest, but not where others press on it from behind, as in a gap.
static float speed_in_group(const wt_walker *walker, wt_vec2 direction)
{
    const wt_agent *agent = walker->agent;
    float pace = walker->crowd->groups.items[agent->group - 1].pace, pressed = 0;
    for (uint32_t i = 0; i < walker->neighbor_count && agent->group_speed < pace; i++) {
        const wt_neighbor *neighbor = &walker->neighbors[i];
        float near = wt_min(2 - 2 * neighbor->gap / (FOLLOW_PRESSING_GAP * walker->size), 1);
        pressed = wt_max(pressed, near * wt_clamp(-2 * wt_dot2(neighbor->toward, direction), 0, 1));
    }
    return wt_mix(agent->group_speed, pace, pressed);
}

/// The speed that the passages ahead allow.
static float speed_for_passages(wt_walker *walker, const wt_route_corner *corner)
{
    wt_claim *claims = walker->agent->claims;
    float speed = FLT_MAX;
    if (claims[WT_PASSAGE_CHOKEPOINT].state != WT_CLAIM_NONE)
        speed = wt_walker_approach_chokepoint(walker);
    // One that waits at a chokepoint must not hold a link against those whom it waits for.
    if (claims[WT_PASSAGE_CHOKEPOINT].state == WT_CLAIM_WAITING || !corner || corner->offmesh == WT_NONE)
        claims[WT_PASSAGE_LINK] = (wt_claim){0};
    else
        speed = wt_min(speed, wt_walker_approach_link(walker));
    return speed;
}

static void back_out_if_told(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    agent->backing = agent->backing == WT_BACKING_TOLD ? WT_BACKING_DONE : WT_BACKING_NO;
    if (agent->backing == WT_BACKING_NO)
        return;
    walker->wanted = agent->backing_velocity;
    wt_walker_take_role(walker, WT_ROLE_BACKING, 0);
    // It looks where it goes, and then back at the corridor.
    if (!wt_is_zero2(agent->backing_velocity))
        agent->desired = agent->backing_velocity;
}

/// A path goes round a moving hole where that is now, perhaps by its front, which would drag the agent along.
/// So the agent aims at what lies beyond, and avoids the obstacle by its velocity as it does any other.
static void aim_past_moving_hole(const wt_walker *walker, const wt_route_corner *corner, wt_vec2 *direction,
                                 float *bend)
{
    const wt_route_corner *beyond = corner, *last = corner + walker->agent->corner_count - 1;
    while (beyond < last && beyond->offmesh == WT_NONE && wt_walker_on_moving_hole(walker, beyond->at))
        beyond++;
    if (beyond == corner)
        return;
    *direction = wt_unit2(wt_flat(wt_sub3(beyond->at, walker->agent->at)));
    *bend = 0;
}

static void want_along_path(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    const wt_route_corner *corner = agent->corner_count ? agent->next_corner : NULL;
    wt_vec2 offset = wt_flat(wt_sub3(corner ? corner->at : wt_agent_goal(agent), agent->at));
    float distance = wt_length2(offset), bend = corner && corner->offmesh == WT_NONE ? corner->bend : 0;
    agent->remaining = distance + (corner ? corner->beyond : 0);
    wt_vec2 direction = wt_walker_aim(walker, corner, offset);
    if (corner && walker->crowd->first_notes[walker->slot])
        aim_past_moving_hole(walker, corner, &direction, &bend);
    if (agent->wall_distance > 0)
        direction = wt_walker_clear_walls(walker, direction,
                                          corner && corner->offmesh != WT_NONE ? distance : agent->remaining);
    float speed = speed_for_path(walker, distance, bend);
    if (agent->group)
        speed = wt_min(speed, speed_in_group(walker, direction));
    if (agent->need == WT_NEED_PATH)
        speed = wt_min(speed, speed_without_path(walker, offset));
    agent->desired = wt_scale2(direction, speed);
    speed = wt_min(speed, speed_for_passages(walker, corner));
    walker->wanted = wt_scale2(direction, speed);

    // In sight of its place, an escort matches the leader, and closes in gently.
    if (agent->order == WT_ORDER_ESCORT && !agent->transit && agent->corner_count <= 1 &&
        agent->mode == WT_MODE_WALKING) {
        walker->wanted =
            wt_along2(agent->order_velocity, direction, wt_min(speed, FOLLOW_ESCORT_RATE * distance));
        agent->desired = walker->wanted = wt_limit2(walker->wanted, agent->speed);
    }
    back_out_if_told(walker);
}

void wt_walker_follow(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (!wt_agent_travels(agent)) {
        if (!retry_unreachable(walker))
            check_home(walker);
    } else if (walker->checks) {
        check_path(walker);
    }
    if (!wt_agent_travels(agent))
        return;
    wt_run_timer(&agent->path_age, walker->dt);
    if (agent->need == WT_NEED_REFRESH &&
        (agent->path_age > wt_max(FOLLOW_REFRESH_AGE, agent->remaining * FOLLOW_REFRESH_PACE) ||
         wt_distance3(agent->destination, agent->planned) > FOLLOW_REFRESH_SHARE * agent->remaining))
        wt_agent_want_path(walker->crowd, walker->slot);
    take_travelling_role(walker);
    want_along_path(walker);
}

bool wt_walker_dash(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (agent->corner_count < 2 || agent->locomotion != WITS_LOCOMOTION_FREE)
        return false;
    if (walker->neighbor_count > 0 || walker->crowd->first_notes[walker->slot] || wt_agent_waits(agent) ||
        !agent->update_position || !wt_is_zero2(agent->knockback))
        return false;
    float speed = wt_length2(walker->wanted), left = speed * walker->dt;
    const wt_route_corner *corner = agent->next_corner;
    if (corner->offmesh != WT_NONE || wt_flat_distance(agent->at, corner->at) > left)
        return false;
    for (;; wt_agent_pass_corners(agent, 1), corner++) {
        wt_vec2 leg = wt_flat(wt_sub3(corner->at, agent->at));
        wt_nav_move move;
        wt_nav_walk(walker->mesh, wt_agent_place(agent), wt_add2(wt_flat(agent->at), wt_limit2(leg, left)),
                    walker->areas, &move);
        left -= wt_distance3(agent->at, move.end.at);
        agent->at = move.end.at;
        agent->poly = move.end.poly;
        agent->velocity = wt_scale2(wt_unit2(leg), speed);
        if (left <= 0 || wt_flat_distance(agent->at, corner->at) > WT_ON_POINT || agent->corner_count == 1 ||
            corner->offmesh != WT_NONE)
            return true;
    }
}
