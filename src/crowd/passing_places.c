// Making way in a corridor as wide as one, where one that stands cannot step aside.
//
// It walks to a passing place: the nearest ground that is clear of the walker's trail. That is ahead of the
// walker if there is any, and otherwise behind it, and then the walker backs out. The passing place is its
// home until nobody else is bound through the corridor. Like chokepoints, passing places are found when they
// are needed.
#include "crowd/trails.h"

// In sizes
#define PASSING_NOTICE 12.0f     // from the mouth, within which those bound through the corridor count
#define PASSING_PUSHER_GAP 3.0f  // within which it looks for the walker that pushes it
#define PASSING_HOME_RANGE 0.1f  // it goes right into its passing place
#define PASSING_MOUTH 2          // the mouth is this far before the first passing place
#define PASSING_MOUTH_WIDTH 2.0f // a path this near the mouth goes through it
#define PASSING_STAND_BACK 4     // the walker backs out this far past the last passing place
#define PASSING_LEAD 1.5f        // how far ahead it aims as it does so
#define PASSING_BACKING_COST 4   // a size of backing out is worth this many of going on
#define PASSING_NUDGE 24         // it may simply be pushed along this far
#define PASSING_SEARCHES 2       // in one step
/// A walker backs out this often in one trip, so that it ends even where there is room for too few.
/// Likewise, way is made this often for one that goes back to its post.
#define PASSING_SETBACKS 3

// Who makes way for whom

/// Whether it walks a path, by an order or back to its post.
static bool is_under_way(const wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_mobility mobility = crowd->views[slot].mobility;
    return (mobility == WT_BODY_WALKS || mobility == WT_BODY_STANDS) && agent->corner_count > 0 &&
           wt_agent_travels(agent) && !agent->stopped && !wt_agent_parks(agent);
}

static bool may_make_way(const wt_crowd *crowd, uint32_t slot, uint32_t walker)
{
    const wt_agent *agent = &crowd->agents[slot], *other = &crowd->agents[walker];
    const wt_body_view *body = &crowd->views[slot];
    bool enemy = crowd->actors->hostile[body->team] >> crowd->views[walker].team & 1;
    bool fellow =
        wt_distance2(body->goal, wt_flat(other->destination)) < WT_SAME_GOAL * wt_agent_size(body->radius);
    return body->mobility == WT_BODY_STANDS && agent->priority >= other->priority && !enemy && !fellow &&
           !agent->stopped && agent->mode != WT_MODE_LEAVING && !agent->target && slot != walker &&
           wt_actors_find(crowd->actors, other->target) != slot;
}

/// The nearest walker that must get past, or that a nudge has not given room enough. WT_NONE if none.
static uint32_t find_hindered_walker(const wt_crowd *crowd, uint32_t slot)
{
    wits_vec3 at = crowd->agents[slot].at;
    float radius = crowd->views[slot].radius, reach = radius + PASSING_PUSHER_GAP * wt_agent_size(radius);
    uint64_t nearest = UINT64_MAX;
    for (wt_grid_walk walk = wt_bodies_near(crowd, wt_flat(at), reach + crowd->largest_radius);
         wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t other = crowd->grid.ids[i];
            const wt_agent *walker = &crowd->agents[other];
            const wt_body_view *body = &crowd->views[other];
            float distance = wt_flat_distance(crowd->spots[other], at), touching = radius + body->radius;
            if (!is_under_way(crowd, other) || distance > reach + body->radius ||
                !wt_on_level_of(crowd, other, at) || wt_agent_waits(walker) ||
                !may_make_way(crowd, slot, other))
                continue;
            float to_go = walker->remaining - wt_stopping_gap(walker, wt_agent_size(body->radius));
            if ((to_go > distance || (walker->stalled > WT_PATIENCE && body->mobility == WT_BODY_WALKS)) &&
                wt_key(distance, other) < nearest &&
                wt_route_runs_by(walker, at, touching, distance + touching))
                nearest = wt_key(distance, other);
        }
    return nearest == UINT64_MAX ? WT_NONE : (uint32_t)nearest;
}

// Leaving

static void set_out_for_home(wt_crowd *crowd, uint32_t slot, wt_agent_mode mode, wits_vec3 home, float range)
{
    wt_agent *agent = &crowd->agents[slot];
    agent->home = home;
    agent->home_range = range;
    agent->returns = 0;
    agent->since_yield = 0;
    wt_agent_set_mode(crowd, slot, mode);
}

/// `parking` lacks the post. False when memory ran out.
static bool send_to_passing_place(wt_crowd *crowd, wt_parking parking, wits_vec3 spot, uint8_t priority)
{
    wt_agent *agent = &crowd->agents[parking.slot];
    uint32_t index = 0;
    while (index < crowd->parkings.count && crowd->parkings.items[index].slot != parking.slot)
        index++;
    bool fresh = index == crowd->parkings.count;
    parking.post = fresh ? agent->home : crowd->parkings.items[index].post;
    parking.post_range = fresh ? agent->home_range : crowd->parkings.items[index].post_range;
    // It may have been pushed off its post, or be on its way back there.
    parking.depth = wt_max(parking.depth + wt_distance3(parking.post, parking.mouth) -
                               wt_distance3(agent->at, parking.mouth),
                           0);
    if (fresh && !wt_array_push(crowd->env, &crowd->parkings, parking))
        return false;
    crowd->parkings.items[index] = parking;
    set_out_for_home(crowd, parking.slot, WT_MODE_LEAVING, spot,
                     PASSING_HOME_RANGE * wt_agent_size(crowd->views[parking.slot].radius));
    agent->lent_priority = priority;
    return true;
}

/// The lowest slot of those who stand at a place of the trail and would make way too, or WT_NONE.
static uint32_t find_bystander(const wt_corridor_search *search, wits_vec3 at)
{
    const wt_crowd *crowd = search->crowd;
    const wt_agent *first = &crowd->agents[search->slot];
    float radius = crowd->views[search->walker].radius;
    uint32_t lowest = WT_NONE;
    for (wt_grid_walk walk = wt_bodies_near(crowd, wt_flat(at), radius + crowd->largest_radius);
         wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t slot = crowd->grid.ids[i];
            if (slot < lowest &&
                wt_flat_distance(crowd->spots[slot], at) < radius + crowd->views[slot].radius &&
                wt_on_level_of(crowd, slot, at) && crowd->agents[slot].type == first->type &&
                may_make_way(crowd, slot, search->walker))
                lowest = slot;
        }
    return lowest;
}

/// Sends off all who stand in the corridor, so that the walker need not fetch each of them: from where the
/// trail ahead passes the first, at `own`, up to `end`, and those behind it if it backs out. Their passing
/// places are beside `trail`. False when memory ran out.
static bool clear_corridor(const wt_corridor_search *search, uint32_t own, uint32_t end,
                           const wt_trail *trail)
{
    wt_crowd *crowd = search->crowd;
    bool onward = trail == &search->ahead;
    wits_vec3 spot;
    uint32_t mouth = wt_trail_find_passing_place(search, trail, onward ? own : 0, WT_NONE, &spot),
             furthest = mouth;
    if (mouth == WT_NONE)
        return true;
    wt_parking parking = {.mouth = trail->places[mouth - wt_min_uint(mouth, PASSING_MOUTH)].at,
                          .backer = onward ? 0 : search->walker + 1};
    // Counted from the first, and negative behind it.
    for (int32_t i = onward ? 0 : -(int32_t)mouth; i < (int32_t)(end - own); i++) {
        wits_vec3 at = i < 0 ? trail->places[-i].at : search->ahead.places[own + (uint32_t)i].at;
        parking.slot = i == 0 ? search->slot : find_bystander(search, at);
        if (parking.slot == WT_NONE || (i != 0 && parking.slot == search->slot))
            continue;
        uint32_t found = wt_trail_find_passing_place(search, trail, mouth, parking.slot, &spot);
        if (found > mouth + PASSING_NUDGE) // all near the mouth are taken
            continue;
        furthest = wt_max_uint(furthest, found);
        parking.depth = search->size * wt_max((float)mouth + (float)(onward ? -i - (int32_t)own : i), 0);
        if (!send_to_passing_place(crowd, parking, spot, crowd->agents[search->walker].priority))
            return false;
    }
    for (uint32_t i = 0; i < crowd->parkings.count && !onward; i++)
        if (crowd->parkings.items[i].backer == parking.backer)
            crowd->parkings.items[i].stand =
                trail->places[wt_min_uint(furthest + PASSING_STAND_BACK, trail->count - 1)].at;
    return true;
}

/// Where a passing place lies behind the walker, or WT_NONE if backing out is not worth its time. `ahead` is
/// where one lies ahead.
static uint32_t find_place_behind(wt_corridor_search *search, uint32_t own, uint32_t ahead)
{
    const wt_agent *agent = &search->crowd->agents[search->slot],
                   *walker = &search->crowd->agents[search->walker];
    bool far = wt_min_uint(ahead, search->ahead.count) - own > PASSING_NUDGE;
    bool blocked = ahead == WT_NONE && walker->stalled > WT_PATIENCE;
    // After a short push, the two can change places once the walker has arrived. In a dead end they cannot.
    bool final = ahead == WT_NONE && (wt_agent_goes_home(walker) || wt_trail_ends_blind(search));
    if (walker->setbacks >= PASSING_SETBACKS || !(far || blocked || final))
        return WT_NONE;
    wits_vec3 spot;
    wt_trail_trace_onward(search, wt_agent_place(agent), wt_flat(wt_sub3(walker->at, agent->at)));
    uint32_t behind = wt_trail_find_passing_place(search, &search->behind, 0, search->slot, &spot);
    if (behind == WT_NONE ||
        (ahead != WT_NONE && ahead - own < PASSING_NUDGE + PASSING_BACKING_COST * behind))
        return WT_NONE;
    return blocked || !wt_trail_is_busy(search, &search->behind, behind) ? behind : WT_NONE;
}

/// False when memory ran out.
static bool seek_passing_place(wt_crowd *crowd, uint32_t slot, uint32_t walker)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_corridor_search search = {.crowd = crowd,
                                 .slot = slot,
                                 .walker = walker,
                                 .mesh = wt_agent_land(crowd, slot),
                                 .areas = wt_filter_of(crowd, agent)->areas,
                                 .size = wt_agent_size(crowd->views[slot].radius)};
    wt_agent *other = &crowd->agents[walker];
    if (!search.mesh || (wt_agent_goes_home(other) && other->setbacks >= PASSING_SETBACKS))
        return true;
    wt_trail_trace_ahead(&search);
    uint32_t own = wt_trail_find(&search.ahead, agent->at, WT_FAR, WT_FAR);
    if (own == WT_NONE)
        return true;
    wits_vec3 spot;
    uint32_t ahead = wt_trail_find_passing_place(&search, &search.ahead, own, slot, &spot);
    uint32_t behind = find_place_behind(&search, own, ahead);
    if (behind != WT_NONE) {
        other->setbacks++;
        return clear_corridor(&search, own, wt_min_uint(ahead, search.ahead.count), &search.behind);
    }
    search.behind.count = 0;
    if (ahead == WT_NONE || wt_trail_is_busy(&search, &search.ahead, ahead))
        return true;
    other->setbacks += wt_agent_goes_home(other);
    return clear_corridor(&search, own, ahead + 1, &search.ahead);
}

// Coming out, and going back

/// A walker must be past the post too, since it may yet have to back out. Those who go home follow each other
/// in.
static bool has_yet_to_pass(const wt_agent *agent, const wt_parking *parking, float size, float range)
{
    return wt_route_runs_by(agent, parking->mouth, PASSING_MOUTH_WIDTH * size, range) ||
           (wt_agent_busy(agent) &&
            wt_route_runs_by(agent, parking->post, PASSING_MOUTH_WIDTH * size, range));
}

/// Whether anyone is still to go through the corridor first: a walker, or one whose post is deeper in.
static bool corridor_is_wanted(const wt_crowd *crowd, const wt_parking *parking)
{
    float size = wt_agent_size(crowd->views[parking->slot].radius);
    for (const wt_parking *other = crowd->parkings.items;
         other < crowd->parkings.items + crowd->parkings.count; other++)
        if (other->depth > parking->depth && crowd->views[other->slot].mobility == WT_BODY_STANDS &&
            !crowd->agents[other->slot].stopped &&
            wt_distance3(other->mouth, parking->mouth) < 2 * PASSING_MOUTH_WIDTH * size)
            return true;
    float range = parking->depth + PASSING_NOTICE * size;
    for (wt_grid_walk walk = wt_bodies_near(crowd, wt_flat(parking->mouth), range); wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            const wt_agent *agent = &crowd->agents[crowd->grid.ids[i]];
            float distance = wt_distance3(agent->at, parking->mouth);
            if (!wt_agent_travels(agent) || agent->stopped || agent->stuck || agent->speed == 0 ||
                agent->poly == WT_NONE || distance > range)
                continue;
            if (agent->corner_count == 0 ? distance < PASSING_NOTICE * size
                                         : has_yet_to_pass(agent, parking, size, range))
                return true;
        }
    return false;
}

/// The point of an agent's path that is `lead` further on than the one nearest to `at`.
static wt_vec2 point_further_on(const wt_agent *agent, wits_vec3 at, float lead)
{
    const wt_route_corner *corners = agent->next_corner;
    wits_vec3 from = agent->at, nearest = from;
    uint32_t next = 0;
    for (uint32_t i = 0; i < agent->corner_count; from = corners[i++].at) {
        float share = wt_nearest_on_segment2(wt_flat(at), wt_flat(from), wt_flat(corners[i].at));
        wits_vec3 point = wt_mix3(from, corners[i].at, share);
        if (wt_distance3(point, at) < wt_distance3(nearest, at)) {
            nearest = point;
            next = i;
        }
    }
    for (; next + 1 < agent->corner_count && wt_flat_distance(nearest, corners[next].at) < lead; next++) {
        lead -= wt_flat_distance(nearest, corners[next].at);
        nearest = corners[next].at;
    }
    return wt_add2(wt_flat(nearest), wt_limit2(wt_flat(wt_sub3(corners[next].at, nearest)), lead));
}

/// The walker goes ahead on the path of the one that comes out. Only pushed, it would be pinned in a bend.
static void back_walker_out(wt_crowd *crowd, const wt_parking *parking)
{
    uint32_t slot = parking->backer - 1;
    const wt_agent *leaver = &crowd->agents[parking->slot];
    wt_agent *walker = &crowd->agents[slot];
    if (!is_under_way(crowd, slot) || leaver->corner_count == 0 || walker->backing == WT_BACKING_TOLD)
        return;
    const wits_navmesh *mesh = wt_agent_land(crowd, slot);
    if (!mesh)
        return;
    float size = wt_agent_size(crowd->views[slot].radius);
    float left = wt_flat_distance(walker->at, parking->stand) - size;
    if (left > parking->depth + PASSING_NOTICE * size ||
        !(wt_route_runs_by(walker, parking->mouth, PASSING_MOUTH_WIDTH * size, WT_FAR) ||
          wt_route_runs_by(walker, leaver->at, PASSING_MOUTH_WIDTH * size, WT_FAR)))
        return; // it has been sent elsewhere
    wt_vec2 aim = wt_flat(parking->stand);
    if (wt_distance3(walker->at, parking->mouth) > PASSING_MOUTH_WIDTH * size &&
        !wt_nav_line_clear(mesh, wt_agent_place(walker), parking->stand, wt_filter_of(crowd, walker)->areas,
                           NULL))
        aim = point_further_on(leaver, walker->at, PASSING_LEAD * size);
    walker->backing_velocity = wt_scale2(wt_unit2(wt_sub2(aim, wt_flat(walker->at))),
                                         wt_min(walker->speed, wt_braking_speed(walker, left, 0)));
    walker->backing = WT_BACKING_TOLD;
}

/// Returns whether the agent still keeps to its passing place.
static bool update_parking(wt_crowd *crowd, const wt_parking *parking, float dt)
{
    wt_agent *agent = &crowd->agents[parking->slot];
    if (!wt_agent_parks(agent))
        return false;
    if (agent->mode == WT_MODE_LEAVING) {
        if (parking->backer && crowd->views[parking->slot].mobility == WT_BODY_STANDS && !agent->stopped)
            back_walker_out(crowd, parking);
        return true;
    }
    if (agent->next_check > dt || corridor_is_wanted(crowd, parking))
        return true;
    set_out_for_home(crowd, parking->slot, WT_MODE_RETURNING, parking->post, parking->post_range);
    return false;
}

bool wt_crowd_update_passing_places(wt_crowd *crowd, float dt)
{
    for (uint32_t i = crowd->parkings.count; i-- > 0;)
        if (!update_parking(crowd, &crowd->parkings.items[i], dt))
            crowd->parkings.items[i] = crowd->parkings.items[--crowd->parkings.count];
    wt_crowd_list_requests(crowd, WT_REQUEST_PASSING_PLACE);
    bool ok = true;
    for (uint32_t i = 0, searches = 0; i < crowd->requesters.count && searches < PASSING_SEARCHES; i++) {
        uint32_t slot = (uint32_t)crowd->requesters.items[i], walker = find_hindered_walker(crowd, slot);
        crowd->requests[slot] &= ~WT_REQUEST_PASSING_PLACE;
        searches += walker != WT_NONE;
        ok &= walker == WT_NONE || seek_passing_place(crowd, slot, walker);
    }
    return ok;
}
