// Going after a target that may be out of reach, or beyond a leash. The ground nearest to one on a roof is at
// the foot of the wall, from where he cannot be seen, so a character stops at a vantage: the nearest that
// keeps him in view.
#include "behavior/queries.h"

// A vantage serves until the target has moved this far, in metres.
#define VANTAGE_DRIFT 1.5f
// For one that is not in sight, also this share of how far off it is.
#define VANTAGE_BLIND_DRIFT 0.3f
// Several may want one vantage. One who is held up this near to it, and has the view, makes do.
#define VANTAGE_ROOM 5.0f
#define VANTAGE_SLACK 0.3f // m
#define VANTAGE_SAMPLES 64
#define VANTAGE_LEAST_RADIUS 12.0f // m
#define VANTAGE_MOST_RADIUS 25.0f  // m
#define VANTAGE_MARGIN 0.4f        // m by which it may be pushed on, and still see
// A metre of walking is worth this much of a metre nearer to the target, and the view this many metres.
#define VANTAGE_WALK_COST 0.3f
#define VANTAGE_VIEW_WORTH 100.0f
#define TARGET_SNAP 2.5f    // m
#define RIGHT_UP_TO_IT 0.1f // m
// Seconds after which it asks again whether the way still leads beyond its leash.
#define DETOUR_RETRY 3.0f
#define DETOUR_CORNERS 32
// A walk is a detour at this multiple of the straight line. One who is provoked takes twice the straight line
// and this many metres more, whatever its leash.
#define DETOUR_RATIO 1.5f
#define PROVOKED_DETOUR 20.0f
#define WORK_TO_FIND_NEAREST 2000

#define BARRED (WT_CHARACTER_CUT_OFF | WT_CHARACTER_LEASHED)

bool wt_ground_leads(const wt_tick *tick, const wits_navmesh *mesh, wt_place from, wt_place to,
                     uint32_t areas)
{
    wt_character_worker *worker = wt_worker_of(tick);
    bool reachable = wt_nav_reachable(mesh, &worker->scratch, from.poly, to.poly, areas);
    worker->failed |= worker->scratch.failed;
    worker->scratch.failed = false;
    return reachable;
}

bool wt_ground_leads_to(const wt_tick *tick, wits_vec3 point)
{
    wt_place here, there;
    uint32_t areas;
    const wits_navmesh *mesh = wt_agent_ground(wt_crowd_of(tick), tick->slot, &here, &areas);
    return !mesh || (wt_nav_find_ground(mesh, point, TARGET_SNAP, WITS_ALL_AREAS, false, &there) &&
                     wt_ground_leads(tick, mesh, here, there, areas));
}

// The leash

static bool path_leaves_circle(const wt_tick *tick, wits_vec3 home, float radius)
{
    wits_corner corners[DETOUR_CORNERS];
    uint32_t count = wt_agent_corners(wt_crowd_of(tick), tick->slot, corners, DETOUR_CORNERS);
    for (uint32_t i = 1; i < wt_min_uint(count, DETOUR_CORNERS); i++) {
        if (wt_distance3(corners[i].at, home) > radius)
            return true;
    }
    return false;
}

// A target in sight that is beyond the leash is chased as far as the leash goes: it may yet turn back.
bool wt_path_breaks_leash(const wt_tick *tick, wits_vec3 goal, float leash)
{
    const wt_character *me = wt_me(tick);
    wits_path_status path = wt_agent_path_status(wt_crowd_of(tick), tick->slot);
    float walk = wt_agent_remaining(wt_crowd_of(tick), tick->slot),
          straight = wt_distance3(wt_here(tick), goal);
    if (leash <= 0 || (path != WITS_PATH_COMPLETE && path != WITS_PATH_PARTIAL))
        return false;
    if (me->flags & WT_CHARACTER_PROVOKED)
        return walk > 2 * straight + PROVOKED_DETOUR;
    if (walk > leash && walk > DETOUR_RATIO * straight)
        return true;
    if (wt_distance3(goal, me->home) > leash)
        return !(me->flags & WT_CHARACTER_SEES);
    return wt_distance3(wt_here(tick), me->home) + walk > leash && path_leaves_circle(tick, me->home, leash);
}

// Vantages

static float score_vantage(wt_tick *tick, const wt_spot_candidate *candidate, const void *leash)
{
    wits_vec3 at = candidate->place.at;
    float score = -wt_distance3(at, candidate->threat) - VANTAGE_WALK_COST * candidate->arrival.distance;
    if (score + VANTAGE_VIEW_WORTH <= candidate->best ||
        (candidate->extra != 0 && wt_distance3(at, wt_me(tick)->home) > *(const float *)leash))
        return WT_REJECTED;
    return wt_target_hidden(tick, at, candidate->threat) ? score : score + VANTAGE_VIEW_WORTH;
}

// Samples lie metres apart, so it goes on from the best one, straight at the target, while the view lasts.
static wits_vec3 edge_forward(const wt_tick *tick, wits_vec3 start, wits_vec3 target, float leash)
{
    wt_place from;
    uint32_t areas;
    const wits_navmesh *mesh = wt_agent_ground(wt_crowd_of(tick), tick->slot, &from, &areas);
    if (!mesh || !wt_nav_nearest(mesh, start, 1, areas, false, &from))
        return start;
    float stride = wt_flat_distance(start, target);
    wt_vec2 direction = wt_unit2(wt_flat(wt_sub3(target, start)));
    uint64_t epoch = mesh->epoch;
    for (uint32_t i = 0; i < 6 && mesh->epoch == epoch; i++) {
        wt_nav_move move;
        stride /= 2;
        wt_nav_walk(mesh, from, wt_along2(wt_flat(from.at), direction, stride), areas, &move);
        wits_vec3 nudged = wt_along3(move.end.at, wt_lift(direction, 0), VANTAGE_MARGIN);
        if (wt_distance3(nudged, wt_me(tick)->home) < leash && !wt_target_hidden(tick, nudged, target))
            from = move.end;
    }
    return from.at;
}

// Whether the end of a partial path will do as a vantage. It notes by how much that falls short.
static bool nearest_ground_will_do(wt_tick *tick, wits_vec3 target, wits_vec3 *ground)
{
    wt_character_worker *worker = wt_worker_of(tick);
    wt_place here, nearest;
    uint32_t areas;
    const wits_navmesh *mesh = wt_agent_ground(wt_crowd_of(tick), tick->slot, &here, &areas);
    if (!mesh)
        return true;
    wt_count_work(tick, WORK_TO_FIND_NEAREST);
    wt_nav_reach(mesh, &worker->scratch, here.poly, areas);
    bool found = wt_nav_nearest_reached(mesh, &worker->scratch, target, &nearest);
    worker->failed |= worker->scratch.failed;
    worker->scratch.failed = false;
    *ground = found ? nearest.at : here.at;
    wt_me(tick)->shortfall = found ? wt_min(wt_distance3(nearest.at, target), WT_MAX_COORDINATE) : 0;
    return !found || !wt_senses_sight(wt_senses_of(tick), tick->slot) ||
           !wt_target_hidden(tick, nearest.at, target);
}

// In the open, the best vantage on a target beyond its leash is plainly where the leash ends.
static bool end_of_leash_will_do(const wt_tick *tick, wits_vec3 target, float leash, wits_vec3 *end)
{
    wits_vec3 home = wt_me(tick)->home, outward = wt_sub3(target, home);
    if (!(wt_me(tick)->flags & WT_CHARACTER_LEASHED) || leash <= 2 * VANTAGE_MARGIN ||
        wt_length3(outward) <= leash)
        return false;
    wits_vec3 point = wt_along3(home, wt_unit3(outward), leash - 2 * VANTAGE_MARGIN);
    return wt_step_towards(tick, wt_flat(point), end) && wt_distance3(*end, home) < leash - VANTAGE_MARGIN &&
           !wt_target_hidden(tick, *end, target);
}

// A vantage that is the target itself stands for the end of a partial path. False until it has one.
static bool query_for_vantage(wt_tick *tick, uint32_t id, wits_vec3 target, float leash, wits_vec3 *found)
{
    if (!wt_may_query(tick))
        return false;
    wits_vec3 here = wt_here(tick), vantage = target, nearest = here;
    if (!(wt_me(tick)->flags & WT_CHARACTER_CUT_OFF) || !nearest_ground_will_do(tick, target, &nearest)) {
        // The best is most often straight back from the nearest ground.
        wits_vec3 back = wt_lift(wt_unit2(wt_flat(wt_sub3(nearest, target))), 0);
        wits_vec3 likely[] = {here, wt_along3(nearest, back, 1.5f), wt_along3(nearest, back, 3),
                              wt_along3(nearest, back, 6)};
        float distance = wt_distance3(here, target), limit = leash > 0 ? leash : FLT_MAX;
        float radius = wt_clamp(distance, VANTAGE_LEAST_RADIUS, VANTAGE_MOST_RADIUS);
        wt_query query = {.center = wt_lift(wt_flat(target), here.y), // its own storey is the likely one
                          .threat = target,
                          .radius = radius,
                          .range = wt_min(distance + radius, limit),
                          .samples = VANTAGE_SAMPLES,
                          .extras = likely,
                          .extra_count = WT_COUNT(likely),
                          .score = score_vantage,
                          .context = &limit};
        vantage = here;
        if (wt_run_query(tick, id, &query, &vantage) == WITS_OUTCOME_RUNNING)
            return false;
        vantage = edge_forward(tick, vantage, target, limit);
    }
    *found = vantage;
    return true;
}

static bool find_vantage(wt_tick *tick, uint32_t id, wits_vec3 target, float leash)
{
    wits_vec3 vantage;
    if (!end_of_leash_will_do(tick, target, leash, &vantage) &&
        !query_for_vantage(tick, id, target, leash, &vantage))
        return false;
    wt_me(tick)->vantage = vantage;
    wt_me(tick)->vantage_on = target;
    wt_set_flag(wt_me(tick), WT_CHARACTER_HAS_VANTAGE, true);
    return true;
}

// Whether an ally is in its way to the vantage, and not hurrying there too.
static bool ally_stands_ahead(const wt_tick *tick)
{
    const wt_actors *actors = wt_actors_of(tick);
    wt_vec2 ahead = wt_towards(tick, wt_me(tick)->vantage);
    float radius = 2 * actors->bodies[tick->slot].radius + 0.5f;
    float braking = 0.25f * wt_length3(actors->velocities[tick->slot]);
    wits_vec3 next = wt_add3(wt_here(tick), wt_lift(wt_scale2(ahead, radius / 2 + braking), 0));
    for (wt_grid_walk walk = wt_grid_near(&actors->grid, wt_flat(next), radius); wt_grid_next(&walk);) {
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t other = actors->grid.ids[i];
            if (other != tick->slot && wt_actor_exists(actors, other) && !wt_actor_dead(actors, other) &&
                wt_actors_allied(actors, tick->slot, other) &&
                wt_distance3(actors->positions[other], next) < radius &&
                wt_dot2(wt_flat(actors->velocities[other]), ahead) < 3)
                return true;
        }
    }
    return false;
}

static bool near_enough_to_vantage(wt_tick *tick, uint32_t id, wits_vec3 target, float left)
{
    if (left <= VANTAGE_SLACK || left > VANTAGE_ROOM)
        return left <= VANTAGE_SLACK;
    bool stands = wt_me(tick)->mover != id;
    if (!stands)
        wt_think_within(tick, 0);
    return ((stands && left < VANTAGE_DRIFT) || ally_stands_ahead(tick)) &&
           !wt_target_hidden(tick, wt_here(tick), target);
}

static wits_outcome go_to_vantage(wt_tick *tick, uint32_t id, wits_vec3 target, float speed)
{
    wt_character *me = wt_me(tick);
    bool direct = wt_distance3(me->vantage, me->vantage_on) == 0;
    float left = wt_distance3(wt_here(tick), me->vantage);
    if ((me->flags & WT_CHARACTER_SEES) || (!direct && left < VANTAGE_ROOM))
        wt_face_target(tick, id, target);
    else
        wt_release_facing(tick, id);
    if (direct)
        return wt_walk_to(tick, id, target, speed, RIGHT_UP_TO_IT);
    if (!near_enough_to_vantage(tick, id, target, left))
        return wt_walk_to(tick, id, me->vantage, speed, 0.2f) == WITS_OUTCOME_RUNNING ? WITS_OUTCOME_RUNNING
                                                                                      : WITS_OUTCOME_FAILURE;
    if (me->mover == id) // if it is pushed aside, it comes back to a place of its own
        me->vantage = wt_here(tick);
    wt_release_walking(tick, id);
    return WITS_OUTCOME_FAILURE;
}

// The approach

// Looks at what became of its last order to walk to the target.
static void judge_the_way(wt_tick *tick, uint32_t id, wits_vec3 target, float leash)
{
    wt_character *me = wt_me(tick);
    wits_path_status path = wt_agent_path_status(wt_crowd_of(tick), tick->slot);
    bool leashed = wt_path_breaks_leash(tick, target, leash);
    if (path == WITS_PATH_PENDING && leash > 0)
        wt_think_within(tick, 0);
    if (!leashed && (path != WITS_PATH_PARTIAL || wt_ground_leads_to(tick, target)))
        return;
    wt_set_flag(me, leashed ? WT_CHARACTER_LEASHED : WT_CHARACTER_CUT_OFF, true);
    wt_set_flag(me, WT_CHARACTER_HAS_VANTAGE, false);
    me->shortfall = leashed ? WT_MAX_COORDINATE : 0;
    me->retry = tick->now + wt_milliseconds(DETOUR_RETRY);
    if (leashed)
        wt_release_walking(tick, id);
}

static bool still_barred(wt_tick *tick, wits_vec3 target, float leash)
{
    if (wt_me(tick)->flags & WT_CHARACTER_CUT_OFF)
        return !wt_ground_leads_to(tick, target);
    if (leash > 0 && !wt_time_reached(tick, wt_me(tick)->retry))
        return true;
    tick->sleep = 0; // only a path can tell, and it must not get far along that
    return false;
}

// An agent stops short of the ground nearest to its goal, and a target on a crate is some way beyond that. So
// one who has arrived and is still too far presses on.
static wits_outcome walk_up_to(wt_tick *tick, uint32_t id, wits_vec3 target, float speed, float within)
{
    wt_character *me = wt_me(tick);
    bool presses_on = me->mover == id && (me->flags & WT_CHARACTER_PRESSES_ON);
    wits_outcome outcome = wt_walk_to(tick, id, target, speed, presses_on ? RIGHT_UP_TO_IT : within);
    bool too_far = within > RIGHT_UP_TO_IT && wt_distance3(wt_here(tick), target) > within + RIGHT_UP_TO_IT;
    wt_set_flag(me, WT_CHARACTER_PRESSES_ON, too_far && (presses_on || outcome == WITS_OUTCOME_SUCCESS));
    if (presses_on)
        return too_far ? outcome : WITS_OUTCOME_SUCCESS;
    return outcome == WITS_OUTCOME_SUCCESS && too_far ? wt_walk_to(tick, id, target, speed, RIGHT_UP_TO_IT)
                                                      : outcome;
}

wits_outcome wt_approach(wt_tick *tick, uint32_t id, float speed, float within, float leash)
{
    wt_character *me = wt_me(tick);
    wits_vec3 target = wt_target_now(tick);
    if (!(me->flags & BARRED)) {
        if (me->mover == id)
            judge_the_way(tick, id, target, leash);
    } else if (!still_barred(tick, target, leash)) {
        wt_set_flag(me, BARRED, false);
        wt_release_walking(tick, id); // so that the path to its vantage is not judged
        return wt_walk_to(tick, id, target, speed, within);
    }
    if (!(me->flags & BARRED)) {
        if (me->flags & (WT_CHARACTER_SEES | WT_CHARACTER_PROVOKED))
            wt_fight_first(tick);
        wt_release_facing(tick, id);
        return walk_up_to(tick, id, target, speed, within);
    }
    float drift =
        VANTAGE_DRIFT * tick->slowdown +
        (me->flags & WT_CHARACTER_SEES ? 0 : VANTAGE_BLIND_DRIFT * wt_distance3(wt_here(tick), target));
    bool has_vantage =
        (me->flags & WT_CHARACTER_HAS_VANTAGE) && wt_distance3(target, me->vantage_on) <= drift;
    if (!has_vantage && !find_vantage(tick, id, target, leash))
        return WITS_OUTCOME_RUNNING;
    return go_to_vantage(tick, id, target, speed);
}
