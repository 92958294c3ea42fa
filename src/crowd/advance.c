// Moving: an agent accelerates towards the velocity that it wants, and goes as far as bodies and walls allow.
// It closes at most half the gap to each neighbour, so two that move at once cannot meet.
#include "crowd/walker.h"

#define ADVANCE_MAX_WALLS 4
#define ADVANCE_MAX_OBSTACLES 4
#define ADVANCE_MAX_LIMITS (WT_MAX_NEIGHBORS + ADVANCE_MAX_OBSTACLES + ADVANCE_MAX_WALLS)
#define ADVANCE_LEAST_SPEED 1e-4f // m/s
#define ADVANCE_MOST_SPEED 1e6f
#define ADVANCE_PARALLEL 1e-5f    // the sine below which two limits are parallel
#define ADVANCE_SLOPE_ERROR 0.01f // of its speed: a step that the slope has put off by more is taken again

// Bodies
#define ADVANCE_SKIN 0.04f         // m by which bodies may overlap, so that a packed crowd can still shuffle
#define ADVANCE_SKIN_SHARE 0.08f   // of the radius, if that is less
#define ADVANCE_SKIN_ERROR 0.005f  // m: deeper than this past the skin, they part
#define ADVANCE_PARTING_RATE 5.0f  // 1/s, times the depth
#define ADVANCE_PARTING_SPEED 0.2f // m/s, on top of that

// Swerving
#define ADVANCE_SWERVE_GAIN 0.15f // of its speed, for a repulsion of 1
#define ADVANCE_SWERVE_RATE 10.0f // 1/s at which each smoothing of a swerve follows a small change
#define ADVANCE_URGENT_RATE 30.0f // 1/s more, for a change as large as its speed
#define ADVANCE_LEFT_BIAS 0.3f // it passes on the left only if pushed that way by this share of its braking
#define ADVANCE_LEAST_SWERVE 0.01f // m/s
#define ADVANCE_EMERGENCY 4.0f     // times the urgent rate

// Walls
#define ADVANCE_WALL_GAP 0.005f      // m that it leaves
#define ADVANCE_BRAKING_GAP 0.02f    // m short of a wall that it brakes for
#define ADVANCE_HARMLESS_SPEED 0.2f  // m/s at which it need not brake for one
#define ADVANCE_LONGEST_BRAKING 2.0f // s
#define ADVANCE_WALL_FORESIGHT 0.2f  // s of walking beyond that: until its next look, at the latest
#define ADVANCE_WALL_NUDGE 0.02f     // m/s away from a wall that rounding has made it meet twice
#define ADVANCE_NOTCH 0.4f           // sizes: a shorter wall is a notch and no corner
#define ADVANCE_NOTCH_BERTH 0.002f   // m
/// Metres from the origin within which floats are so fine that carrying their rounding would only add noise.
#define ADVANCE_FINE_RANGE 256.0f

#define ADVANCE_KNOCKBACK_FADE 5.0f // 1/s

static float skin_of(const wt_walker *walker)
{
    return wt_min(ADVANCE_SKIN, ADVANCE_SKIN_SHARE * walker->radius);
}

/// The velocity nearest to `wanted` that keeps to all the limits. Standing still always does, so there is
/// one, and it is no faster than `wanted`.
static wt_vec2 keep_to_limits(wt_vec2 wanted, const wt_speed_limit *limits, uint32_t count)
{
    wt_vec2 velocity = wanted;
    for (uint32_t i = 0; i < count; i++) {
        if (wt_dot2(limits[i].normal, velocity) <= limits[i].most)
            continue;
        // The answer now lies on this limit's line, within the span that the earlier ones leave.
        wt_vec2 base = wt_scale2(limits[i].normal, limits[i].most), along = wt_left2(limits[i].normal);
        float low = -FLT_MAX, high = FLT_MAX;
        for (uint32_t j = 0; j < i; j++) {
            float slope = wt_dot2(limits[j].normal, along);
            float room = limits[j].most - wt_dot2(limits[j].normal, base);
            if (slope > ADVANCE_PARALLEL)
                high = wt_min(high, room / slope);
            else if (slope < -ADVANCE_PARALLEL)
                low = wt_max(low, room / slope);
        }
        velocity =
            low <= high ? wt_along2(base, along, wt_clamp(wt_dot2(wanted, along), low, high)) : wt_v2(0, 0);
    }
    return velocity;
}

static uint32_t limit_by_neighbors(const wt_walker *walker, float speed, wt_speed_limit *limits)
{
    uint32_t count = 0;
    for (; count < walker->neighbor_count; count++) {
        const wt_neighbor *neighbor = &walker->neighbors[count];
        float most = wt_max(neighbor->gap + skin_of(walker), 0) / (2 * walker->dt);
        if (most >= speed)
            break;
        limits[count] = (wt_speed_limit){neighbor->toward, most};
    }
    return count;
}

static bool is_overlapped(const wt_walker *walker)
{
    return walker->neighbor_count > 0 && -walker->neighbors[0].gap > skin_of(walker) + ADVANCE_SKIN_ERROR;
}

/// The change of velocity that the bodies round it call for.
static wt_vec2 choose_dodge(const wt_walker *walker)
{
    wt_vec2 swerve = wt_scale2(walker->repulsion, ADVANCE_SWERVE_GAIN * walker->agent->speed);
    // Met head on, each would only brake. Keeping right breaks the tie, and makes lanes.
    wt_vec2 direction = wt_unit2(walker->wanted);
    float braking = -wt_dot2(swerve, direction);
    if (braking > 0)
        swerve =
            wt_along2(swerve, wt_left2(direction),
                      wt_cross2(direction, swerve) > ADVANCE_LEFT_BIAS * braking ? braking / 2 : -braking);
    return wt_add2(wt_sub2(walker->wanted, walker->unhindered),
                   wt_limit2(swerve, wt_length2(walker->wanted)));
}

static void update_swerve(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    if (walker->looks)
        agent->dodge = choose_dodge(walker);
    // The rules switch on and off from step to step. Smoothing twice takes that out of the acceleration too,
    // and a large change still gets through at once.
    wt_vec2 news = wt_sub2(agent->dodge, agent->swerve);
    float urgency = wt_dot2(news, news) / wt_square(wt_max(agent->speed, WT_AT_REST));
    if (walker->right_of_way.role <= WT_ROLE_ESCAPING) // what pushes it will not wait
        urgency = ADVANCE_EMERGENCY;
    float rate = walker->dt * (ADVANCE_SWERVE_RATE + ADVANCE_URGENT_RATE * urgency),
          share = rate / (1 + rate);
    agent->rough_swerve = wt_mix2(agent->rough_swerve, agent->dodge, share);
    agent->swerve = wt_mix2(agent->swerve, agent->rough_swerve, share);
    if (wt_is_zero2(agent->dodge) && wt_slower_than(agent->swerve, ADVANCE_LEAST_SWERVE))
        agent->swerve = agent->rough_swerve = wt_v2(0, 0);
}

/// The velocity that it makes for: what it wants, with its swerve, and out of any body that it is in.
static wt_vec2 choose_velocity(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    wt_vec2 chosen = wt_add2(walker->unhindered, agent->swerve);
    for (uint32_t i = 0; i < walker->neighbor_count; i++) {
        float depth = -walker->neighbors[i].gap - skin_of(walker) - ADVANCE_SKIN_ERROR;
        if (depth <= 0)
            break;
        chosen = wt_along2(chosen, walker->neighbors[i].toward,
                           -(ADVANCE_PARTING_RATE * depth + ADVANCE_PARTING_SPEED));
    }
    return agent->chosen = wt_limit2(chosen, wt_min(walker->top_speed, walker->stride_speed));
}

/// Slows its approach to a wall that lies within its braking distance, so that it need not hit it.
static wt_vec2 brake_for_wall(wt_walker *walker, wt_vec2 chosen)
{
    const wt_agent *agent = walker->agent;
    float speed = wt_length2(agent->velocity);
    // Going as it wants to, it is on its path, and that is clear.
    bool on_path =
        agent->corner_count > 0 && wt_slower_than(wt_sub2(agent->velocity, agent->desired), WT_AT_REST);
    if (!walker->looks || speed < ADVANCE_HARMLESS_SPEED || on_path || agent->acceleration == 0)
        return chosen;
    float time = wt_min(speed / (2 * WT_BRAKING_SHARE * agent->acceleration), ADVANCE_LONGEST_BRAKING) +
                 wt_max(2 * walker->dt, ADVANCE_WALL_FORESIGHT);
    wt_nav_move move;
    if (!wt_walker_meets_wall(walker, wt_along2(wt_flat(agent->at), agent->velocity, time), &move))
        return chosen;
    walker->walled = true;
    wt_vec2 normal = wt_nav_wall_normal(walker->mesh, move.wall);
    float approach = -wt_dot2(agent->velocity, normal);
    float most =
        wt_braking_speed(agent, approach * (time * move.share - 2 * walker->dt) - ADVANCE_BRAKING_GAP, 0);
    if (approach <= most)
        return chosen;
    // Braking comes first, and steering has what is left of its acceleration.
    float step = agent->acceleration * walker->dt;
    wt_vec2 change = wt_sub2(chosen, agent->velocity);
    float outward = wt_min(wt_max(approach - most, wt_dot2(wt_limit2(change, step), normal)), step);
    float left = sqrtf(wt_max(step * step - outward * outward, 0));
    float along = wt_clamp(wt_dot2(change, wt_left2(normal)), -left, left);
    return wt_limit2(wt_along2(wt_along2(agent->velocity, normal, outward), wt_left2(normal), along),
                     wt_max(speed, agent->speed));
}

/// Where two walls that have caught a walker are a notch and no corner, the offset to just past its tip.
static wt_vec2 offset_out_of_notch(const wt_walker *walker, const uint32_t *walls, uint32_t count)
{
    wt_vec2 at = wt_flat(walker->agent->at), offset = {0, 0};
    float shortest = ADVANCE_NOTCH * walker->size;
    for (uint32_t i = 0; i < count; i++) {
        wt_vec2 a = wt_flat(wt_edge_point(walker->mesh, walls[i]));
        wt_vec2 b = wt_flat(wt_edge_point(walker->mesh, wt_next_edge(walker->mesh, walls[i])));
        if (wt_distance2(a, b) >= shortest)
            continue;
        shortest = wt_distance2(a, b);
        wt_vec2 along = wt_distance2(at, a) > wt_distance2(at, b) ? wt_sub2(a, b) : wt_sub2(b, a);
        offset = wt_along2(wt_along2(along, wt_unit2(along), WT_ON_POINT),
                           wt_nav_wall_normal(walker->mesh, walls[i]), ADVANCE_NOTCH_BERTH);
    }
    return offset;
}

/// The outcome of try_move.
typedef struct tried_move {
    wt_vec2 velocity;
    wt_place end;  // without its height
    wt_vec2 carry; // what rounding left out of the move
    uint32_t walls[ADVANCE_MAX_WALLS], wall_count;
} tried_move;

/// Keeps a step off what it touches by as much as it may be rounded, or it would meet the same wall again,
/// and creep into a body.
static wt_vec2 stand_off(wits_vec3 at, wt_vec2 offset, wt_vec2 into)
{
    float rounding = (fabsf(at.x) + fabsf(at.z)) * (FLT_EPSILON / 2);
    return wt_along2(offset, into, -wt_max(wt_dot2(offset, into) + rounding, 0));
}

/// Walls are found by walking into them: each that is met is added to the limits, and the move is tried
/// again.
static void try_move(const wt_walker *walker, wt_vec2 wanted, wt_speed_limit *limits, uint32_t count,
                     tried_move *tried)
{
    wt_place from = wt_agent_place(walker->agent);
    // Paying off a quarter of what rounding has left out, and not all, keeps the steps more even.
    wt_vec2 owed = wt_scale2(walker->agent->carry, 0.25f);
    for (uint32_t i = 0; i < count && limits[i].most == 0; i++)
        owed = stand_off(from.at, owed, limits[i].normal);
    for (uint32_t met = 0;; met++) {
        tried->wall_count = met;
        tried->velocity = keep_to_limits(wanted, limits, count + met);
        // Far from the origin, a step may be shorter than the spacing of floats.
        wt_vec2 step = wt_along2(owed, tried->velocity, walker->agent->ground_share * walker->dt),
                to = wt_add2(wt_flat(from.at), step);
        tried->carry = wt_along2(wt_sub2(step, wt_sub2(to, wt_flat(from.at))), owed, 3);
        if (wt_within_own_poly(walker, to)) {
            tried->end = (wt_place){wt_lift(to, 0), from.poly};
            return;
        }
        wt_nav_move move;
        wt_nav_walk_flat(walker->mesh, from, to, walker->areas, &move);
        tried->end = move.end;
        if (move.wall == WT_NONE)
            return;
        if (met == ADVANCE_MAX_WALLS) {
            tried->velocity = wt_scale2(tried->velocity, move.share);
            tried->carry = wt_v2(0, 0);
            return;
        }
        wt_vec2 into = wt_scale2(wt_nav_wall_normal(walker->mesh, move.wall), -1);
        owed = stand_off(from.at, owed, into);
        float room = wt_dot2(wt_flat(wt_sub3(move.end.at, from.at)), into);
        if (met > 0 && move.wall == tried->walls[met - 1])
            wanted =
                wt_limit2(wt_along2(wanted, into, -wt_max(wt_dot2(wanted, into), 0) - ADVANCE_WALL_NUDGE),
                          wt_length2(wanted));
        limits[count + met] = (wt_speed_limit){into, wt_max(room - ADVANCE_WALL_GAP, 0) / walker->dt};
        tried->walls[met] = move.wall;
    }
}

/// Also finds the height, and shortens the step on a slope, since speed is along the ground.
static void try_move_on_ground(const wt_walker *walker, wt_vec2 wanted, wt_speed_limit *limits,
                               uint32_t count, tried_move *tried)
{
    wt_agent *agent = walker->agent;
    for (uint32_t tries = 0; tries < 2; tries++) {
        try_move(walker, wanted, limits, count, tried);
        tried->end.at.y = wt_nav_height(walker->mesh, tried->end.poly, wt_flat(tried->end.at));
        float share = wt_ground_share(agent, tried->end.at);
        if (tries > 0 || (fabsf(share - agent->ground_share) <= ADVANCE_SLOPE_ERROR * share &&
                          (share < 1 || agent->ground_share == 1)))
            return;
        agent->ground_share = share;
    }
}

/// Returns the velocity that it had.
static wt_vec2 move_within_limits(const wt_walker *walker, wt_vec2 velocity, wt_speed_limit *limits,
                                  uint32_t count)
{
    wt_agent *agent = walker->agent;
    tried_move tried;
    WT_ASSERT(count + ADVANCE_MAX_WALLS <= ADVANCE_MAX_LIMITS);
    try_move_on_ground(walker, velocity, limits, count, &tried);
    uint32_t met = tried.wall_count;
    // It stops leaning on the walls that it has touched, and spends its acceleration on getting along.
    for (uint32_t i = count; i < count + met; i++) {
        float leaning = wt_dot2(wt_add2(walker->unhindered, agent->swerve), limits[i].normal);
        agent->swerve = wt_along2(agent->swerve, limits[i].normal, -wt_max(leaning, 0));
        agent->rough_swerve = agent->swerve;
    }
    if (met > 1 && wt_slower_than(tried.velocity, WT_AT_REST) && tried.walls[0] != tried.walls[met - 1]) {
        wt_vec2 out = offset_out_of_notch(walker, tried.walls, met);
        if (!wt_is_zero2(out))
            try_move_on_ground(walker, wt_limit2(wt_scale2(out, 1 / walker->dt), agent->speed), limits, count,
                               &tried);
    }
    if (agent->update_position) {
        wt_vec2 end = wt_flat(tried.end.at);
        agent->at = tried.end.at;
        agent->poly = tried.end.poly;
        agent->carry = fabsf(end.x) + fabsf(end.z) > ADVANCE_FINE_RANGE ? tried.carry : wt_v2(0, 0);
    }
    return wt_slower_than(tried.velocity, ADVANCE_LEAST_SPEED) ? wt_v2(0, 0) : tried.velocity;
}

/// `kept` is the share of its whole velocity that contacts have left. They take from both parts alike.
static void fade_knockback(const wt_walker *walker, wt_vec2 own, float kept)
{
    wt_agent *agent = walker->agent;
    agent->velocity = wt_scale2(own, kept);
    agent->knockback = wt_scale2(agent->knockback, kept / (1 + ADVANCE_KNOCKBACK_FADE * walker->dt));
    if (wt_slower_than(agent->knockback, WT_AT_REST))
        agent->knockback = wt_v2(0, 0);
}

/// A vehicle slides as any body does when it is thrown, parts from another, or is run into by an obstacle.
static bool drive_unless_forced(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    wt_speed_limit limits[ADVANCE_MAX_LIMITS];
    wt_vec2 pushed = {0, 0};
    uint32_t count = wt_walker_touch_obstacles(walker, &pushed, limits, ADVANCE_MAX_OBSTACLES);
    if (!wt_is_zero2(agent->knockback) || agent->parting_time > 0 || is_overlapped(walker) ||
        !wt_slower_than(pushed, WT_AT_REST))
        return false;
    count += limit_by_neighbors(walker, wt_max(wt_length2(agent->velocity), agent->speed), limits + count);
    wt_walker_drive(walker, choose_velocity(walker), limits, count);
    return true;
}

void wt_walker_advance(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    update_swerve(walker);
    if (wt_agent_drives(agent) && drive_unless_forced(walker))
        return;
    wt_vec2 change = wt_sub2(brake_for_wall(walker, choose_velocity(walker)), agent->velocity);
    wt_vec2 own = wt_add2(agent->velocity, wt_limit2(change, agent->acceleration * walker->dt));
    wt_speed_limit limits[ADVANCE_MAX_LIMITS];
    uint32_t count = 0;
    if (walker->crowd->first_notes[walker->slot])
        count = wt_walker_touch_obstacles(walker, &own, limits, ADVANCE_MAX_OBSTACLES);

    wt_vec2 total = wt_add2(own, agent->knockback);
    float speed = wt_length2(total);
    if (!(speed > ADVANCE_LEAST_SPEED && speed < ADVANCE_MOST_SPEED)) {
        agent->velocity = agent->knockback = wt_v2(0, 0);
        return;
    }
    count += limit_by_neighbors(walker, wt_max(speed, agent->speed), limits + count);
    agent->velocity = move_within_limits(walker, total, limits, count);
    // An agent that is knocked back, or that parts from another, stays where that leaves it.
    if (agent->mode == WT_MODE_STANDING &&
        (!wt_is_zero2(agent->knockback) || agent->parting_time > 0 || is_overlapped(walker)))
        agent->home = agent->at;
    if (!wt_is_zero2(agent->knockback))
        fade_knockback(walker, own, wt_length2(agent->velocity) / speed);
}
