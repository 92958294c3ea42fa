// Who takes a turn in a step. An agent at rest sleeps until an order, a change to its ground or something
// that comes near wakes it. One in a far tier takes fewer and longer turns.
//
// Looking round for bodies to avoid is most of a turn, and its result is smoothed over a fifth of a second.
// So a walker who is alone, held up in a throng or in a far tier looks only so often. In the turns between it
// follows its path and keeps off bodies and walls as always, and holds the dodge that it last chose.
#include "crowd/walker.h"

#define TURN_LONGEST 0.3334f      // s: in a far tier
#define TURN_BLIND 0.1001f        // s between two looks, times the slowdown of its tier
#define TURN_LONGEST_BLIND 1.001f // s: the most that that comes to
#define TURN_JAMMED 1.0f          // s of being hindered
#define TURN_STRIDE_GROWTH 1.3f   // by which one who is hindered in a far tier may speed up in a turn
#define TURN_PEACE 2.0f           // s since it last gave way, before it may sleep
#define TURN_WAKING_GAP 2.0f      // sizes of the larger body

void wt_crowd_list_restless(wt_crowd *crowd, uint8_t bit)
{
    uint32_t span = wt_actors_span(crowd->actors), count = 0;
    for (uint32_t first = 0; first < span; first += 8) {
        uint64_t eight;
        memcpy(&eight, crowd->rest + first, sizeof eight);
        for (eight = ~eight & bit * (uint64_t)0x0101010101010101u; eight; eight &= eight - 1) {
            crowd->bodies.items[count] = first + wt_lowest_bit(eight) / 8;
            count += crowd->bodies.items[count] < span;
        }
    }
    crowd->bodies.count = count;
}

// Paces

static uint32_t times_within(float span, float piece)
{
    return (uint32_t)wt_max_int(wt_floor_int(span / piece), 1);
}

/// One who is jammed does half as often whatever it does not do in every move.
static wt_pace pace_for(float slowdown, bool jammed, float dt)
{
    float leisure = jammed ? 2 : 1;
    wt_pace pace = {.longest_turn = leisure * TURN_LONGEST,
                    .longest_blind = leisure * wt_min(TURN_BLIND * slowdown, TURN_LONGEST_BLIND)};
    pace.turn_moves = times_within(wt_min(slowdown > 1 ? leisure * slowdown : 1, pace.longest_turn / dt), 1);
    pace.look_moves = pace.turn_moves * times_within(pace.longest_blind, dt * (float)pace.turn_moves);
    return pace;
}

static const wt_pace *pace_of(const wt_crowd *crowd, uint32_t slot)
{
    return &crowd->paces[wt_actor_tier(crowd->actors, slot)][(crowd->rest[slot] & WT_REST_JAMMED) != 0];
}

// Looking round

/// Whether nothing but its dodge depends on the bodies round it.
static bool trip_is_plain(const wt_agent *agent)
{
    return agent->mode == WT_MODE_WALKING && agent->right_of_way.role == WT_ROLE_WALKING && !agent->group &&
           !agent->flock && !agent->stopped && !wt_agent_drives(agent) && agent->parting_time == 0 &&
           wt_is_zero2(agent->knockback) && agent->claims[WT_PASSAGE_CHOKEPOINT].state == WT_CLAIM_NONE &&
           agent->claims[WT_PASSAGE_LINK].state == WT_CLAIM_NONE;
}

static bool walker_may_skip_looks(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    // In full stride among others, a dodge that was held would show as a weave to a player who is near.
    bool weaves = agent->hindered == 0 && !wt_is_zero2(agent->dodge) && walker->tier == 0;
    bool brakes = walker->most_speed < agent->speed + agent->acceleration * TURN_BLIND || walker->walled;
    return trip_is_plain(agent) && !weaves && !brakes && !walker->piled;
}

bool wt_walker_must_look(const wt_walker *walker)
{
    const wt_crowd *crowd = walker->crowd;
    if (!(crowd->rest[walker->slot] & WT_REST_BLIND) || crowd->first_notes[walker->slot])
        return true;
    const wt_pace *pace = pace_of(crowd, walker->slot);
    return (crowd->beat + walker->slot) % pace->look_moves == 0 ||
           walker->elapsed + walker->dt > pace->longest_blind;
}

float wt_walker_stride_speed(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    if (walker->tier == 0 || agent->hindered == 0)
        return agent->speed;
    return wt_min(agent->speed,
                  wt_max(walker->size / walker->dt, TURN_STRIDE_GROWTH * wt_length2(agent->velocity)));
}

// Falling asleep

static bool body_is_astir(const wt_body_view *view)
{
    return !wt_is_zero2(view->velocity) || !wt_is_zero2(view->wanted);
}

/// Whether a further turn would change nothing but the agent's timers.
static bool walker_is_at_rest(const wt_walker *walker)
{
    const wt_agent *agent = walker->agent;
    const wt_body_view *before = &walker->crowd->views[walker->slot];
    if (wt_agent_on_link(agent) || wt_agent_eased(agent))
        return false;
    if (!walker->mesh)
        return true;
    if ((agent->mode != WT_MODE_STANDING && !(agent->stopped && agent->mode != WT_MODE_PARKED)) ||
        body_is_astir(before) || !wt_is_zero2(agent->velocity) || !wt_is_zero2(agent->swerve) ||
        !wt_is_zero2(agent->knockback) || agent->parting_time > 0)
        return false;
    bool remembers = (agent->returns > 0 || agent->setbacks > 0) && !agent->stopped;
    bool retries = agent->outcome == WT_OUTCOME_UNREACHABLE && agent->auto_repath && !agent->stopped &&
                   agent->path_version != walker->mesh->version;
    return agent->since_yield > TURN_PEACE && !remembers && !retries;
}

void wt_walker_end_turn(const wt_walker *walker, bool stirred)
{
    wt_crowd *crowd = walker->crowd;
    const wt_agent *agent = walker->agent;
    bool astir = !wt_is_zero2(agent->velocity) || !wt_is_zero2(agent->wanted);
    bool sleeps = !astir && !stirred && walker_is_at_rest(walker);
    // One that does not look for neighbours cannot tell whether any sleeps.
    bool rouses = (astir && agent->avoidance == WITS_AVOIDANCE_NONE) || wt_agent_on_link(agent) ||
                  !walker->mesh || agent->parting_time > 0;
    for (uint32_t i = 0; i < walker->neighbor_count && (sleeps || walker->near_sleeper); i++) {
        const wt_body_view *other = wt_view_of(walker, &walker->neighbors[i]);
        rouses |= other->asleep & (astir | (walker->neighbors[i].gap < -WT_MOST_OVERLAP));
        sleeps = sleeps && !body_is_astir(other);
    }
    if (rouses && crowd->sleepers > 0)
        crowd->requests[walker->slot] |= WT_REQUEST_ROUSE;
    crowd->rest[walker->slot] = (sleeps ? WT_REST_ASLEEP : 0) |
                                (wt_slower_than(agent->velocity, WT_AT_REST) ? 0 : WT_REST_MOVING) |
                                (walker_may_skip_looks(walker) ? WT_REST_BLIND : 0) |
                                (agent->hindered > TURN_JAMMED && trip_is_plain(agent) ? WT_REST_JAMMED : 0);
}

// Waking

/// The first place in the grid from `begin` on that holds one, or `end`.
static uint32_t next_sleeper(const wt_crowd *crowd, uint32_t begin, uint32_t end)
{
    const uint8_t *found = memchr(crowd->lanes.asleep + begin, true, end - begin);
    return found ? (uint32_t)(found - crowd->lanes.asleep) : end;
}

/// Wakes the sleepers who may have to make room for a body.
static void rouse_neighbors(wt_crowd *crowd, uint32_t slot, float dt)
{
    const wt_body_view *view = &crowd->views[slot];
    const wt_grid *grid = &crowd->grid;
    wt_vec2 at = wt_flat(crowd->spots[slot]);
    float reach = view->radius + 2 * wt_length2(view->velocity) * dt;
    float largest = wt_agent_size(crowd->largest_radius);
    for (wt_grid_walk walk = wt_bodies_near(crowd, at, reach + (1 + TURN_WAKING_GAP) * largest);
         wt_grid_next(&walk);)
        for (uint32_t i = next_sleeper(crowd, walk.begin, walk.end); i < walk.end;
             i = next_sleeper(crowd, i + 1, walk.end)) {
            const wt_body_view *other = &crowd->views[grid->ids[i]];
            if (grid->ids[i] == slot)
                continue;
            const wt_agent *agent = &crowd->agents[grid->ids[i]];
            float gap = TURN_WAKING_GAP * wt_agent_size(wt_max(view->radius, other->radius));
            if (wt_distance2(wt_v2(grid->x[i], grid->z[i]), at) < reach + other->radius + gap &&
                agent->poly != WT_NONE && agent->speed > 0 && agent->avoidance != WITS_AVOIDANCE_NONE)
                wt_agent_wake(crowd, grid->ids[i]);
        }
}

static uint32_t count_sleepers(const wt_crowd *crowd)
{
    uint32_t count = 0, span = wt_actors_span(crowd->actors);
    for (uint32_t slot = 0; slot < span; slot++)
        count += crowd->rest[slot] & WT_REST_ASLEEP;
    return count;
}

void wt_crowd_rouse(wt_crowd *crowd, float dt)
{
    wt_crowd_list_requests(crowd, WT_REQUEST_ROUSE);
    for (uint32_t i = 0; i < crowd->requesters.count; i++) {
        uint32_t slot = (uint32_t)crowd->requesters.items[i];
        crowd->requests[slot] &= ~WT_REQUEST_ROUSE;
        if (crowd->views[slot].mobility != WT_BODY_ABSENT)
            rouse_neighbors(crowd, slot, dt);
        if (wt_takes_no_turns(crowd, slot))
            crowd->rest[slot] = WT_REST_ASLEEP | (wt_actor_exists(crowd->actors, slot) ? 0 : WT_REST_VACANT);
    }
    crowd->sleepers = count_sleepers(crowd);
}

// Choosing

uint32_t wt_crowd_list_turns(wt_crowd *crowd, float dt)
{
    const wt_actors *actors = crowd->actors;
    uint32_t words = (crowd->grid.count + 63) / 64, resting_movers = 0;
    for (uint32_t tier = 0; tier < WT_TIERS; tier++)
        for (uint32_t jammed = 0; jammed < 2; jammed++)
            crowd->paces[tier][jammed] = pace_for(wt_tier_slowdown(actors, tier), jammed, dt);
    crowd->beat++;
    memset(crowd->due, 0, words * sizeof *crowd->due);
    wt_crowd_list_restless(crowd, WT_REST_ASLEEP);
    for (uint32_t i = 0; i < crowd->bodies.count; i++) {
        uint32_t slot = crowd->bodies.items[i];
        const wt_pace *pace = pace_of(crowd, slot);
        if (pace->turn_moves > 1 && (crowd->beat + slot) % pace->turn_moves != 0 &&
            crowd->owed[slot] + 2 * dt <= pace->longest_turn) {
            crowd->owed[slot] += dt;
            resting_movers += (crowd->rest[slot] & WT_REST_MOVING) != 0;
            continue;
        }
        uint32_t place = wt_place_in_grid(crowd, slot);
        if (place != WT_NONE)
            crowd->due[place / 64] |= (uint64_t)1 << place % 64;
    }
    crowd->bodies.count = 0;
    for (uint32_t word = 0; word < words; word++)
        for (uint64_t bits = crowd->due[word]; bits; bits &= bits - 1)
            crowd->bodies.items[crowd->bodies.count++] = 64 * word + wt_lowest_bit(bits);
    return resting_movers;
}
