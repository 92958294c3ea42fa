// Giving way. Local avoidance is three rules that work together, and none is enough alone:
//
// - An agent gives way to a better right of way, and passes the push on, which is what undoes jams (here).
// - Each swerves early from collisions that are due, which is what looks right (neighbors.inl).
// - None closes more than half the gap to a neighbour in one step, which keeps bodies apart (advance.c).
#include "crowd/walker.h"

/// A push is passed on this many times. Without a limit, a ring of agents would keep one going by themselves.
#define YIELD_MAX_RELAYS 8
#define YIELD_ESCAPE_RELAYS 32 // for the push of one who is about to be run over
#define YIELD_RELAY_LOSS 0.3f  // of precedence, each time that it is
#define YIELD_PUSHED 0.01f     // m/s: a slower retreat is no push

#define YIELD_RANGE 2.0f        // sizes: the gap within which it gives way at all
#define YIELD_GAP 0.25f         // sizes: the gap that it leaves
#define YIELD_CLOSING_RATE 2.0f // 1/s at which it lets a wider gap close
#define YIELD_ABREAST 0.3f      // m/s: two whose velocities differ by less are not passing each other

// One that walks mostly holds back, and early. One that stands moves only when it must, and then aside.
#define YIELD_WALKING_SIDESTEP 0.1f // of its retreat
#define YIELD_STANDING_SIDESTEP 1.0f
#define YIELD_WALKING_BERTH 1.6f // times two radii: it ignores one who will pass it by more
#define YIELD_STANDING_BERTH 1.05f

#define YIELD_WALL_PROBE 0.4f    // sizes
#define YIELD_WALL_SLANT 0.05f   // the least cosine at which going along a wall gets it away from a pusher
#define YIELD_PASSING_ROOM 1.2f  // times two radii
#define YIELD_HEAD_ON 0.15f      // likewise: a walker this little off its line will not pass by itself
#define YIELD_FACING_COSINE 0.7f // it faces one within 45 degrees
#define YIELD_GOAL_RANGE 0.5f    // m beyond an enemy's radius within which a destination is that enemy

#define YIELD_JAM_TIME 0.2f // s of being hindered before it bears right; it bears fully after 1 s
#define YIELD_JAM_SINE 0.5f // of the angle by which it then does
#define YIELD_JAM_FADE 8.0f // sizes over which that fades, to nothing at half as far from its next corner

/// Without a branch, which in a throng could not be predicted.
static float positive_part(float value)
{
    return (value + fabsf(value)) / 2;
}

/// The speed at which it must back away from a neighbour. If negative, it may even approach that fast.
static float retreat_speed(const wt_walker *walker, const wt_neighbor *neighbor, const wt_body_view *other)
{
    float approach = -wt_dot2(other->wanted, neighbor->toward);
    if (approach < 0)
        approach = -positive_part(wt_dot2(other->velocity, neighbor->toward));
    return approach - YIELD_CLOSING_RATE * positive_part(neighbor->gap - YIELD_GAP * walker->size);
}

/// Whether the two, each going as it wants, pass each other anyway, by `berth` times their two radii.
static bool passes_clear(const wt_walker *walker, const wt_neighbor *neighbor, const wt_body_view *other,
                         float berth)
{
    wt_vec2 relative = wt_sub2(walker->wanted, other->wanted);
    float reach = walker->radius + other->radius;
    float miss = wt_cross2(relative, neighbor->toward) * (neighbor->gap + reach);
    return wt_square(miss) >
           wt_square(berth * reach) * (wt_dot2(relative, relative) + wt_square(YIELD_ABREAST));
}

/// Backs away at `speed`, and steps out of the other's line by `sidestep` times that.
static wt_vec2 back_away(wt_vec2 wanted, const wt_neighbor *neighbor, const wt_body_view *other, float speed,
                         float sidestep)
{
    float excess = positive_part(wt_dot2(wanted, neighbor->toward) + speed);
    if (speed > 0) {
        wt_vec2 aside = wt_left2(neighbor->toward);
        wanted = wt_along2(wanted, aside, (wt_dot2(aside, other->wanted) < 0 ? sidestep : -sidestep) * speed);
    }
    return wt_along2(wanted, neighbor->toward, -excess);
}

/// Where a wall is in the way of its retreat, it must go along the wall, and fast enough to get clear.
static void back_along_wall(wt_walker *walker, const wt_neighbor *neighbor, float speed)
{
    const wt_agent *agent = walker->agent;
    wt_vec2 probe = wt_along2(wt_flat(agent->at), wt_unit2(walker->wanted), YIELD_WALL_PROBE * walker->size);
    wt_nav_move move;
    if (!wt_walker_meets_wall(walker, probe, &move))
        return;
    wt_vec2 along = wt_left2(wt_nav_wall_normal(walker->mesh, move.wall));
    float toward = wt_dot2(along, neighbor->toward), kept = wt_dot2(along, walker->wanted);
    if (kept * toward > -speed && fabsf(toward) > YIELD_WALL_SLANT)
        kept = wt_clamp(-speed / toward, -agent->speed, agent->speed);
    walker->wanted = wt_scale2(along, kept);
}

static bool has_room_towards(const wt_walker *walker, wt_vec2 direction, float distance)
{
    wt_nav_move move;
    return !wt_walker_meets_wall(walker, wt_along2(wt_flat(walker->agent->at), direction, distance), &move);
}

/// One that stands by a wall cannot step that way, and would be pushed along it for ever. It keeps still for
/// a walker who is set to pass outside it, and steps out from the wall for one who is not.
static void stand_by_wall(wt_walker *walker, const wt_neighbor *neighbor, const wt_body_view *other)
{
    float touching = walker->radius + other->radius, room = YIELD_PASSING_ROOM * touching;
    wt_vec2 aside = wt_left2(wt_unit2(other->wanted));
    float off_line = -wt_dot2(aside, neighbor->toward) * (neighbor->gap + touching);
    aside = wt_scale2(aside, off_line < 0 ? -1 : 1);
    off_line = fabsf(off_line);
    if (other->mobility != WT_BODY_WALKS || off_line > room ||
        has_room_towards(walker, aside, (1 + YIELD_GAP) * touching - off_line) ||
        !has_room_towards(walker, aside, -room))
        return;
    float speed = walker->agent->speed;
    walker->wanted = off_line < YIELD_HEAD_ON * touching
                         ? wt_along2(wt_scale2(walker->wanted, 0.5f), aside, -speed)
                         : wt_scale2(aside, speed / 4);
}

/// Held up by other walkers, it bears right. When all do, a jam turns like a roundabout.
static void bear_right(wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (agent->hindered < YIELD_JAM_TIME || agent->claims[WT_PASSAGE_CHOKEPOINT].state != WT_CLAIM_NONE ||
        agent->corner_count == 0 || wt_agent_waits(agent))
        return;
    float to_corner = wt_flat_distance(agent->at, agent->next_corner->at);
    float room = wt_clamp(to_corner / (YIELD_JAM_FADE * walker->size) - 0.5f, 0, 1);
    float sine = YIELD_JAM_SINE * wt_min(agent->hindered, 1) * room;
    walker->wanted = wt_turn2(walker->wanted, wt_v2(sqrtf(1 - sine * sine), -sine));
}

/// Nobody makes room for an enemy that they face, are after or are the goal of: fighters would circle each
/// other.
static bool confronts(const wt_walker *walker, const wt_neighbor *neighbor, const wt_body_view *other)
{
    const wt_agent *agent = walker->agent;
    if (!(walker->enemies >> other->team & 1))
        return false;
    wt_vec2 there = wt_flat(walker->crowd->spots[neighbor->slot]);
    bool met = agent->mode == WT_MODE_WALKING
                   ? wt_distance2(wt_flat(agent->destination), there) < other->radius + YIELD_GOAL_RANGE
                   : other->arriving;
    return met || wt_dot2(agent->face, neighbor->toward) > YIELD_FACING_COSINE;
}

/// Steers round those who will not move and those who come against it. Returns a bit for each of the former.
static uint32_t steer_round_neighbors(wt_walker *walker)
{
    uint32_t rooted = 0;
    bool opposed = false;
    for (uint32_t i = 0; i < walker->neighbor_count; i++) {
        const wt_neighbor *neighbor = &walker->neighbors[i];
        const wt_body_view *other = wt_view_of(walker, neighbor);
        if (wt_walker_must_go_round(walker, neighbor, other))
            rooted |= 1u << i;
        opposed =
            opposed || (other->mobility == WT_BODY_WALKS && wt_dot2(neighbor->toward, walker->wanted) > 0);
    }
    if (rooted)
        wt_walker_avoid_firm_body(walker);
    if (opposed)
        bear_right(walker);
    return rooted;
}

static bool passes_push_on(const wt_right_of_way *pusher)
{
    return pusher->relays < (pusher->role == WT_ROLE_ESCAPING ? YIELD_ESCAPE_RELAYS : YIELD_MAX_RELAYS);
}

/// The strongest push has the last word, and the walker passes it on with the pusher's right of way.
static void take_push(wt_walker *walker, const wt_neighbor *neighbor, float speed)
{
    const wt_body_view *other = wt_view_of(walker, neighbor);
    walker->wanted = back_away(walker->wanted, neighbor, other, speed, 0);
    back_along_wall(walker, neighbor, speed);
    if (!wt_agent_busy(walker->agent) && walker->agent->mode != WT_MODE_LEAVING)
        stand_by_wall(walker, neighbor, other);
    walker->right_of_way = other->right_of_way;
    walker->right_of_way.precedence += YIELD_RELAY_LOSS;
    walker->right_of_way.relays++;
    walker->yielding = true;
}

void wt_walker_yield(wt_walker *walker)
{
    bool walks = wt_agent_busy(walker->agent);
    float sidestep = walks ? YIELD_WALKING_SIDESTEP : YIELD_STANDING_SIDESTEP;
    float berth = walks ? YIELD_WALKING_BERTH : YIELD_STANDING_BERTH;
    uint32_t rooted = steer_round_neighbors(walker);
    const wt_neighbor *pusher = NULL; // the one with the best right of way
    float pusher_lead = 0, pusher_speed = 0;
    wt_vec2 wanted = walker->wanted;
    // Farthest first, so that the nearer count for more.
    for (uint32_t i = walker->neighbor_count; i-- > 0;) {
        const wt_neighbor *neighbor = &walker->neighbors[i];
        const wt_body_view *other = wt_view_of(walker, neighbor);
        float lead = wt_lead_over(&other->right_of_way, &walker->right_of_way);
        // Nor does one who stands make room for its own follower, who would only come after it.
        if (lead <= 0 || neighbor->gap > YIELD_RANGE * wt_max(walker->size, other->radius) ||
            rooted >> i & 1 || passes_clear(walker, neighbor, other, berth) ||
            confronts(walker, neighbor, other) || (!walks && other->followed == walker->slot))
            continue;
        float speed = retreat_speed(walker, neighbor, other);
        wanted = back_away(wanted, neighbor, other, speed, sidestep);
        if (speed > YIELD_PUSHED && lead > YIELD_RELAY_LOSS && lead >= pusher_lead &&
            passes_push_on(&other->right_of_way))
            pusher = neighbor, pusher_lead = lead, pusher_speed = speed;
    }
    walker->wanted = wanted;
    if (pusher)
        take_push(walker, pusher, pusher_speed);
    walker->wanted = wt_limit2(walker->wanted, walker->agent->speed);
}
