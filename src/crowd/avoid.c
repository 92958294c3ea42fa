// Keeping apart. Three rules work together, and none is enough alone:
//
// - A worse rank gives way to a better, and passes the push on, which is what undoes jams.
// - Each swerves early from collisions that are due, which is what looks right.
// - None closes more than half the gap to a neighbour in one step, which is what keeps bodies apart.
#include "crowd/walker.h"

#define AVOID_MAX_WALLS 4
/// A push is passed on this many times. Without a limit, a ring of agents would keep one going by themselves.
#define AVOID_MAX_RELAYS 8
#define AVOID_MAX_HAZARDS 4
#define AVOID_MAX_LIMITS (WT_MAX_NEIGHBORS + AVOID_MAX_HAZARDS + AVOID_MAX_WALLS)
#define AVOID_SKIN 0.05f // metres by which bodies may overlap, so that a packed crowd can still shuffle
#define AVOID_WALL_GAP 0.005f
/// Metres from the origin within which floats are so fine that carrying their rounding would only add noise.
#define AVOID_FINE_RANGE 256.0f
#define AVOID_SMOOTHING 0.1f  // seconds
#define AVOID_SHOVE_FADE 5.0f // each second

/// Most short walks end in the polygon where they began, and this is far quicker than walking.
static bool within_own_poly(const wt_walker *walker, wt_vec2 point)
{
    const wits_navmesh *mesh = walker->mesh;
    const wt_nav_poly *poly = &mesh->polys.items[walker->agent->poly];
    const wt_nav_edge *edges = mesh->edges.items + poly->first_edge;
    int64_t x = wt_round_int(point.x * mesh->per_metre), z = wt_round_int(point.z * mesh->per_metre);
    int64_t ax = edges[poly->edge_count - 1].x - x, az = edges[poly->edge_count - 1].z - z, outside = 0;
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        int64_t bx = edges[i].x - x, bz = edges[i].z - z, dx = bx - ax, dz = bz - az;
        // By more than the rounding of the point.
        outside |= ax * dz - az * dx - (dx < 0 ? -dx : dx) - (dz < 0 ? -dz : dz);
        ax = bx;
        az = bz;
    }
    return outside >= 0;
}

// Giving way

// In a throng no test below can be predicted, so they are written as arithmetic, without branches.

static float chosen_if(bool condition, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= 0u - condition;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/// The speed at which it must back away from a neighbour. If negative, it may even approach that fast.
static float retreat_speed(const wt_walker *walker, const wt_neighbor *neighbor, const wt_presence *other)
{
    float approach = -wt_dot2(other->wanted, neighbor->toward);
    float leaving = wt_dot2(other->velocity, neighbor->toward), room = neighbor->gap - 0.25f * walker->size;
    return chosen_if(approach >= 0, approach) - chosen_if((approach < 0) & (leaving > 0), leaving) -
           chosen_if(room > 0, 2 * room);
}

/// Whether the two, each going as it wants, pass each other anyway, by `berth` times their two radii.
static bool passes_clear(const wt_walker *walker, const wt_neighbor *neighbor, const wt_presence *other,
                         float berth)
{
    wt_vec2 relative = wt_sub2(walker->wanted, other->wanted);
    float reach = walker->radius + other->radius;
    float miss = wt_cross2(relative, neighbor->toward) * (neighbor->gap + reach);
    return wt_square(miss) > wt_square(berth * reach) * wt_dot2(relative, relative);
}

/// Backs away at `speed`, and steps out of the other's line by `sidestep` times that.
static wt_vec2 back_away(wt_vec2 wanted, const wt_neighbor *neighbor, const wt_presence *other, float speed,
                         float sidestep)
{
    wt_vec2 aside = wt_left2(neighbor->toward);
    float excess = wt_dot2(wanted, neighbor->toward) + speed, step = chosen_if(speed > 0, sidestep * speed);
    step = chosen_if(wt_dot2(aside, other->wanted) < 0, 2 * step) - step;
    return wt_along2(wt_along2(wanted, aside, step), neighbor->toward, -chosen_if(excess > 0, excess));
}

/// Where a wall is in the way of its retreat, it must go along the wall, and fast enough to get clear.
static void back_along_wall(wt_walker *walker, const wt_neighbor *neighbor, float speed)
{
    const wt_agent *agent = walker->agent;
    wt_vec2 probe = wt_along2(wt_flat(agent->at), wt_unit2(walker->wanted), 0.4f * walker->size);
    wt_nav_move move;
    if (within_own_poly(walker, probe) ||
        wt_nav_walk_flat(walker->mesh, wt_agent_place(agent), probe, walker->areas, &move) ||
        move.wall == WT_NONE)
        return;
    wt_vec2 along = wt_left2(wt_nav_wall_normal(walker->mesh, move.wall));
    float toward = wt_dot2(along, neighbor->toward), kept = wt_dot2(along, walker->wanted);
    if (kept * toward > -speed && fabsf(toward) > 0.05f)
        kept = wt_clamp(-speed / toward, -agent->speed, agent->speed);
    walker->wanted = wt_scale2(along, kept);
}

static bool has_room(const wt_walker *walker, wt_vec2 way, float distance)
{
    wt_vec2 probe = wt_along2(wt_flat(walker->agent->at), way, distance);
    return within_own_poly(walker, probe) ||
           wt_nav_sees(walker->mesh, wt_agent_place(walker->agent), probe, walker->areas, NULL);
}

/// One that stands by a wall cannot step that way, and would be pushed along it for ever. It keeps still for
/// a walker who is set to pass outside it, and steps out from the wall for one who is not.
static void stand_by_wall(wt_walker *walker, const wt_neighbor *neighbor, const wt_presence *other)
{
    float touching = walker->radius + other->radius;
    wt_vec2 aside = wt_left2(wt_unit2(other->wanted));
    float off_line = -wt_dot2(aside, neighbor->toward) * (neighbor->gap + touching);
    aside = wt_scale2(aside, off_line < 0 ? -1 : 1);
    off_line = fabsf(off_line);
    if (other->bearing != WT_BEARING_WALKS || off_line > 1.2f * touching ||
        has_room(walker, aside, 1.25f * touching - off_line) || !has_room(walker, aside, -1.2f * touching))
        return;
    float out = off_line < 0.15f * touching ? -walker->agent->speed : walker->agent->speed / 4;
    walker->wanted = wt_along2(wt_scale2(walker->wanted, out < 0 ? 0.5f : 0), aside, out);
}

/// Held up by other walkers, it bears right. When all do, a jam turns like a roundabout.
static void bear_right(wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (agent->hindered < 0.2f || agent->gate || agent->corner_count == 0 ||
        (agent->flags & WT_AGENT_WAITING))
        return;

    float room =
        wt_flat_distance(agent->at, wt_corners_of(walker->crowd, agent)->at) / (8 * walker->size) - 0.5f;
    float sine = 0.5f * wt_min(agent->hindered, 1) * wt_clamp(room, 0, 1);
    walker->wanted = wt_turn2(walker->wanted, wt_v2(sqrtf(1 - sine * sine), -sine));
}

/// Nobody makes room for an enemy that they face, are after or are the goal of: fighters would circle each
/// other.
static bool confronts(const wt_walker *walker, const wt_neighbor *neighbor, const wt_presence *other)
{
    const wt_agent *agent = walker->agent;
    if (!(walker->enemies >> other->team & 1))
        return false;
    wt_vec2 there =
        wt_along2(wt_flat(agent->at), neighbor->toward, neighbor->gap + walker->radius + other->radius);
    bool walks = agent->activity == WITS_AGENT_WALKING;
    bool met =
        walks ? wt_distance2(wt_flat(agent->destination), there) < other->radius + 0.5f : other->arriving;
    return met || wt_dot2(agent->face, neighbor->toward) > 0.7f;
}

/// A bit for each neighbour that it should give way to.
static uint32_t find_betters(wt_walker *walker)
{
    uint32_t betters = 0;
    bool opposed = false, firm = false;
    for (uint32_t i = 0; i < walker->neighbor_count; i++) {
        const wt_neighbor *neighbor = &walker->neighbors[i];
        const wt_presence *other = &walker->crowd->presences[neighbor->slot];
        bool rests = wt_dot2(other->wanted, other->wanted) < 0.01f;
        bool stands_firm = wt_stands_firm(walker->agent, other), rooted = stands_firm & rests;
        betters |= (uint32_t)((other->rank < walker->rank) & (neighbor->gap <= 2 * walker->size) & !rooted)
                   << i;
        opposed |= (other->bearing == WT_BEARING_WALKS) & (wt_dot2(neighbor->toward, walker->wanted) > 0);
        firm |= rooted;
    }
    if (firm)
        wt_walker_skirt_body(walker);
    if (opposed)
        bear_right(walker);
    return betters;
}

void wt_walker_yield(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    // One that walks mostly holds back, and early. One that stands moves only when it must, and then aside.
    bool walks = agent->activity == WITS_AGENT_WALKING || agent->activity == WITS_AGENT_STEERING;
    float sidestep = walks ? 0.1f : 1, berth = walks ? 1.6f : 1.05f;
    float speeds[WT_MAX_NEIGHBORS];
    uint64_t strongest = UINT64_MAX; // the key of the best rank that pushes it
    uint32_t betters = find_betters(walker);
    wt_vec2 wanted = walker->wanted;
    // Farthest first, so that the nearest have the last word.
    while (betters) {
        uint32_t i = wt_highest_bit(betters);
        betters ^= 1u << i;
        const wt_neighbor *neighbor = &walker->neighbors[i];
        const wt_presence *other = &walker->crowd->presences[neighbor->slot];
        if (confronts(walker, neighbor, other))
            continue;
        speeds[i] = retreat_speed(walker, neighbor, other) -
                    chosen_if(passes_clear(walker, neighbor, other, berth), WT_FAR);
        wanted = back_away(wanted, neighbor, other, speeds[i], sidestep);
        bool passed_on =
            (speeds[i] > 0.01f) & (other->rank + 0.3f < walker->rank) & (other->relays < AVOID_MAX_RELAYS);
        uint64_t key = wt_key(other->rank, i) | ((uint64_t)passed_on - 1);
        strongest = key < strongest ? key : strongest;
    }
    walker->wanted = wanted;
    if (strongest != UINT64_MAX) {
        const wt_neighbor *neighbor = &walker->neighbors[(uint32_t)strongest];
        const wt_presence *other = &walker->crowd->presences[neighbor->slot];
        walker->wanted = back_away(wanted, neighbor, other, speeds[(uint32_t)strongest], 0);
        back_along_wall(walker, neighbor, speeds[(uint32_t)strongest]);
        if (!walks && !(agent->flags & WT_AGENT_LEAVING))
            stand_by_wall(walker, neighbor, other);
        walker->rank = other->rank + 0.3f;
        walker->yielding = true;
        agent->relays = other->relays + 1;
    }
    walker->wanted = wt_limit2(walker->wanted, agent->speed);
}

// Moving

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
            float slope = wt_dot2(limits[j].normal, along),
                  room = limits[j].most - wt_dot2(limits[j].normal, base);
            if (slope > 1e-5f)
                high = wt_min(high, room / slope);
            else if (slope < -1e-5f)
                low = wt_max(low, room / slope);
        }
        velocity =
            low <= high ? wt_along2(base, along, wt_clamp(wt_dot2(wanted, along), low, high)) : wt_v2(0, 0);
    }
    return velocity;
}

static uint32_t limit_by_neighbors(const wt_walker *walker, float speed, wt_speed_limit *limits)
{
    float skin = wt_min(AVOID_SKIN, 0.1f * walker->radius);
    uint32_t count = 0;
    for (; count < walker->neighbor_count; count++) {
        const wt_neighbor *neighbor = &walker->neighbors[count];
        float most = wt_max(neighbor->gap + skin, 0) / (2 * walker->dt);
        if (most >= speed)
            break;
        limits[count] = (wt_speed_limit){neighbor->toward, most};
    }
    return count;
}

/// The velocity that it makes for: what it wants, with its swerve, and out of any body that it is in.
static wt_vec2 choose_velocity(const wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    wt_vec2 swerve = wt_scale2(walker->alarm, 0.15f * agent->speed);
    // Met head on, each would only brake. Keeping right breaks the tie, and makes lanes.
    wt_vec2 way = wt_unit2(walker->wanted);
    float braking = -wt_dot2(swerve, way);
    if (braking > 0)
        swerve = wt_along2(swerve, wt_left2(way),
                           wt_cross2(way, swerve) > 0.3f * braking ? 0.5f * braking : -braking);
    agent->dodge = wt_mix2(agent->dodge, swerve, wt_min(walker->dt / AVOID_SMOOTHING, 1));
    if (wt_dot2(agent->dodge, agent->dodge) < 1e-6f)
        agent->dodge = wt_v2(0, 0);
    wt_vec2 chosen = wt_add2(walker->wanted, wt_limit2(agent->dodge, wt_length2(walker->wanted)));
    for (uint32_t i = 0; i < walker->neighbor_count; i++) {
        float depth = -walker->neighbors[i].gap - wt_min(AVOID_SKIN, 0.1f * walker->radius) - 0.005f;
        if (depth <= 0)
            break;
        chosen = wt_along2(chosen, walker->neighbors[i].toward, -(5 * depth + 0.2f));
    }
    return wt_limit2(chosen, agent->speed);
}

/// Slows its approach to a wall that lies within its braking distance, so that it need not hit it.
static wt_vec2 brake_for_wall(const wt_walker *walker, wt_vec2 chosen)
{
    const wt_agent *agent = walker->agent;
    float speed = wt_length2(agent->velocity);
    // Going as it wants to, it is on its path, and that is clear.
    wt_vec2 error = wt_sub2(agent->velocity, agent->desired);
    if (speed < 0.2f || (wt_dot2(error, error) < 0.01f && agent->corner_count > 0) ||
        agent->acceleration == 0)
        return chosen;
    float time = wt_min(speed / (1.7f * agent->acceleration), 2) + 2 * walker->dt;
    wt_nav_move move;
    wt_vec2 ahead = wt_along2(wt_flat(agent->at), agent->velocity, time);
    if (within_own_poly(walker, ahead) ||
        wt_nav_walk_flat(walker->mesh, wt_agent_place(agent), ahead, walker->areas, &move) ||
        move.wall == WT_NONE)
        return chosen;
    wt_vec2 normal = wt_nav_wall_normal(walker->mesh, move.wall);
    float approach = -wt_dot2(agent->velocity, normal);
    float most = wt_braking_speed(agent, approach * (time * move.share - 2 * walker->dt) - 0.02f, 0);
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

/// Where two walls that have caught a walker are a notch and no corner, the way to just past its tip.
static wt_vec2 way_out_of_notch(const wt_walker *walker, const uint32_t *walls, uint32_t count)
{
    wt_vec2 at = wt_flat(walker->agent->at), way = {0, 0};
    float shortest = 0.4f * walker->size;
    for (uint32_t i = 0; i < count; i++) {
        wt_vec2 a = wt_flat(wt_edge_point(walker->mesh, walls[i]));
        wt_vec2 b = wt_flat(wt_edge_point(walker->mesh, wt_next_edge(walker->mesh, walls[i])));
        if (wt_distance2(a, b) >= shortest)
            continue;
        shortest = wt_distance2(a, b);
        wt_vec2 along = wt_distance2(at, a) > wt_distance2(at, b) ? wt_sub2(a, b) : wt_sub2(b, a);
        way = wt_along2(wt_along2(along, wt_unit2(along), 0.01f), wt_nav_wall_normal(walker->mesh, walls[i]),
                        0.002f);
    }
    return way;
}

/// Walls are found by walking into them: each that is met becomes a limit, and the move is tried again.
/// Returns how many it met, and gives `end` without its height, and what rounding left out of the move.
static uint32_t try_move(const wt_walker *walker, wt_vec2 *velocity, wt_speed_limit *limits, uint32_t count,
                         uint32_t walls[AVOID_MAX_WALLS], wt_place *end, wt_vec2 *carry)
{
    wt_place from = wt_agent_place(walker->agent);
    wt_vec2 wanted = *velocity, owed = walker->agent->carry;
    for (uint32_t met = 0;; met++) {
        wt_nav_move move;
        *velocity = keep_to_limits(wanted, limits, count + met);
        // Far from the origin, a step may be shorter than the spacing of floats.
        wt_vec2 step = wt_along2(owed, *velocity, walker->dt), to = wt_add2(wt_flat(from.at), step);
        *carry = wt_sub2(step, wt_sub2(to, wt_flat(from.at)));
        if (within_own_poly(walker, to)) {
            *end = (wt_place){wt_lift(to, 0), from.poly};
            return met;
        }
        wt_nav_walk_flat(walker->mesh, from, to, walker->areas, &move);
        *end = move.end;
        if (move.wall == WT_NONE)
            return met;
        if (met == AVOID_MAX_WALLS) {
            *velocity = wt_scale2(*velocity, move.share);
            *carry = wt_v2(0, 0);
            return met;
        }
        wt_vec2 into = wt_scale2(wt_nav_wall_normal(walker->mesh, move.wall), -1);
        // It stands off by what the next try may be rounded by, or it would meet the same wall again.
        float rounding = (fabsf(from.at.x) + fabsf(from.at.z)) * (FLT_EPSILON / 2);
        owed = wt_along2(owed, into, -wt_max(wt_dot2(owed, into) + rounding, 0));
        float room = wt_dot2(wt_flat(wt_sub3(move.end.at, from.at)), into);
        if (met > 0 && move.wall == walls[met - 1]) // by rounding, which a hair outwards will mend
            wanted = wt_limit2(wt_along2(wanted, into, -wt_max(wt_dot2(wanted, into), 0) - 0.02f),
                               wt_length2(wanted));
        limits[count + met] = (wt_speed_limit){into, wt_max(room - AVOID_WALL_GAP, 0) / walker->dt};
        walls[met] = move.wall;
    }
}

/// Returns the velocity that it had.
static wt_vec2 move_within_limits(const wt_walker *walker, wt_vec2 velocity, wt_speed_limit *limits,
                                  uint32_t count)
{
    wt_agent *agent = walker->agent;
    uint32_t walls[AVOID_MAX_WALLS];
    wt_place end;
    wt_vec2 carry;
    uint32_t met = try_move(walker, &velocity, limits, count, walls, &end, &carry);
    // It stops leaning on what it has touched, and spends its acceleration on getting along.
    for (uint32_t i = count; i < count + met; i++) {
        float leaning = wt_dot2(wt_add2(walker->wanted, agent->dodge), limits[i].normal);
        agent->dodge = wt_along2(agent->dodge, limits[i].normal, -wt_max(leaning, 0));
    }
    if (met > 1 && wt_dot2(velocity, velocity) < 0.01f && walls[0] != walls[met - 1]) {
        wt_vec2 way = way_out_of_notch(walker, walls, met);
        if (way.x != 0 || way.z != 0) {
            velocity = wt_limit2(wt_scale2(way, 1 / walker->dt), agent->speed);
            try_move(walker, &velocity, limits, count, walls, &end, &carry);
        }
    }
    if (agent->flags & WT_AGENT_MOVES_ACTOR) {
        agent->at = wt_lift(wt_flat(end.at), wt_nav_height(walker->mesh, end.poly, wt_flat(end.at)));
        agent->poly = end.poly;
        agent->carry = fabsf(end.at.x) + fabsf(end.at.z) > AVOID_FINE_RANGE ? carry : wt_v2(0, 0);
    }
    return velocity;
}

void wt_walker_advance(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    wt_vec2 change = wt_sub2(brake_for_wall(walker, choose_velocity(walker)), agent->velocity);
    wt_vec2 own = wt_add2(agent->velocity, wt_limit2(change, agent->acceleration * walker->dt));
    wt_speed_limit limits[AVOID_MAX_LIMITS];
    uint32_t count = 0;
    if (walker->crowd->first_notes[walker->slot])
        count = wt_walker_touch_hazards(walker, &own, limits, AVOID_MAX_HAZARDS);

    wt_vec2 total = wt_add2(own, agent->shove);
    float speed = wt_length2(total);
    if (!(speed > 1e-4f && speed < 1e6f)) {
        agent->velocity = agent->shove = wt_v2(0, 0);
        return;
    }
    count += limit_by_neighbors(walker, wt_max(speed, agent->speed), limits + count);
    agent->velocity = move_within_limits(walker, total, limits, count);
    if (agent->shove.x == 0 && agent->shove.z == 0)
        return;
    // What a contact took, it took from both parts alike.
    float kept = wt_length2(agent->velocity) / speed;
    agent->velocity = wt_scale2(own, kept);
    agent->shove = wt_scale2(agent->shove, kept / (1 + AVOID_SHOVE_FADE * walker->dt));
    if (wt_dot2(agent->shove, agent->shove) < 0.01f)
        agent->shove = wt_v2(0, 0);
    if (!wt_agent_travels(agent)) // one that is knocked back stays there
        agent->home = agent->at;
}
