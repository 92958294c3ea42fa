// Making way in a passage of one lane, where one that stands cannot step aside.
//
// It walks to a refuge: the nearest ground that is clear of the walker's trail. That is ahead of the walker
// if there is any, and otherwise behind it, and then it ushers the walker out backwards. The refuge is its
// home until nobody else is bound through the lane. Like gates, refuges are found when they are needed.
#include "crowd/trails.h"

// Lengths are in radii.
#define REFUGE_NOTICE 12.0f
#define REFUGE_NUDGE 24   // it may simply be pushed along this far
#define REFUGE_SEARCHES 2 // in one step
/// A walker is ushered out this often in one trip, so that it ends even where there is room for too few.
/// Likewise, way is made this often for one that goes back to its post.
#define REFUGE_SETBACKS 3

// Who makes way for whom

/// Whether it walks a path, by an order or back to its post.
static bool is_under_way(const wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_bearing bearing = crowd->presences[slot].bearing;
    return (bearing == WT_BEARING_WALKS || bearing == WT_BEARING_STANDS) && agent->corner_count > 0 &&
           wt_agent_travels(agent) && !(agent->flags & (WT_AGENT_STOPPED | WT_AGENT_AWAY));
}

static bool may_make_way(const wt_crowd *crowd, uint32_t slot, uint32_t walker)
{
    const wt_agent *agent = &crowd->agents[slot], *other = &crowd->agents[walker];
    const wt_presence *body = &crowd->presences[slot];
    bool enemy = crowd->actors->hostile[body->team] >> crowd->presences[walker].team & 1;
    bool fellow = wt_distance2(body->goal, wt_flat(other->destination)) < 1.8f * wt_agent_size(body->radius);
    return body->bearing == WT_BEARING_STANDS && agent->priority >= other->priority && !enemy && !fellow &&
           !(agent->flags & (WT_AGENT_STOPPED | WT_AGENT_LEAVING)) && !agent->target && slot != walker &&
           wt_actors_find(crowd->actors, other->target) != slot;
}

/// The nearest walker that must get past, or that a nudge has not given room enough. WT_NONE if none.
static uint32_t find_hindered_walker(const wt_crowd *crowd, uint32_t slot)
{
    wits_vec3 at = crowd->agents[slot].at;
    float radius = crowd->presences[slot].radius, reach = radius + 3 * wt_agent_size(radius);
    uint64_t nearest = UINT64_MAX;
    for (wt_grid_walk walk = wt_grid_near(&crowd->grid, wt_flat(at), reach + crowd->largest_radius);
         wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t other = crowd->grid.ids[i];
            const wt_agent *walker = &crowd->agents[other];
            const wt_presence *body = &crowd->presences[other];
            float distance = wt_flat_distance(crowd->spots[other], at), touching = radius + body->radius;
            if (!is_under_way(crowd, other) || distance > reach + body->radius ||
                !wt_on_level_of(crowd, other, at) || (walker->flags & WT_AGENT_WAITING) ||
                !may_make_way(crowd, slot, other))
                continue;
            float to_go = walker->remaining - wt_stopping_gap(walker, wt_agent_size(body->radius));
            if ((to_go > distance || (walker->stalled > 1 && body->bearing == WT_BEARING_WALKS)) &&
                wt_key(distance, other) < nearest &&
                wt_route_runs_by(crowd, walker, at, touching, distance + touching))
                nearest = wt_key(distance, other);
        }
    return nearest == UINT64_MAX ? WT_NONE : (uint32_t)nearest;
}

// Leaving

static void set_out_for_home(wt_crowd *crowd, uint32_t slot, wits_vec3 home, float slack)
{
    wt_agent *agent = &crowd->agents[slot];
    agent->home = home;
    agent->slack = slack;
    agent->remaining = wt_flat_distance(agent->at, home);
    agent->returns = 0;
    agent->calm = 0;
    agent->flags |= WT_AGENT_RETURNING;
    wt_agent_drop_path(agent);
    wt_agent_want_path(crowd, slot);
}

/// `absence` lacks the post. False when memory ran out.
static bool send_to_refuge(wt_crowd *crowd, wt_absence absence, wits_vec3 refuge, uint8_t priority)
{
    wt_agent *agent = &crowd->agents[absence.slot];
    uint32_t index = 0;
    while (index < crowd->absences.count && crowd->absences.items[index].slot != absence.slot)
        index++;
    bool fresh = index == crowd->absences.count;
    absence.post = fresh ? agent->home : crowd->absences.items[index].post;
    absence.slack = fresh ? agent->slack : crowd->absences.items[index].slack;
    // It may have been pushed off its post, or be on its way back there.
    absence.depth = wt_max(absence.depth + wt_distance3(absence.post, absence.pinch) -
                               wt_distance3(agent->at, absence.pinch),
                           0);
    if (fresh && !wt_array_push(crowd->env, &crowd->absences, absence))
        return false;
    crowd->absences.items[index] = absence;
    set_out_for_home(crowd, absence.slot, refuge,
                     0.1f * wt_agent_size(crowd->presences[absence.slot].radius));
    agent->flags |= WT_AGENT_AWAY | WT_AGENT_LEAVING;
    agent->lent_priority = priority;
    return true;
}

/// The lowest slot of those who stand at a place of the trail and would make way too, or WT_NONE.
static uint32_t find_bystander(const wt_lane_search *search, wits_vec3 at)
{
    const wt_crowd *crowd = search->crowd;
    const wt_agent *first = &crowd->agents[search->slot];
    float radius = crowd->presences[search->walker].radius;
    uint32_t lowest = WT_NONE;
    for (wt_grid_walk walk = wt_grid_near(&crowd->grid, wt_flat(at), radius + crowd->largest_radius);
         wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t slot = crowd->grid.ids[i];
            if (slot < lowest &&
                wt_flat_distance(crowd->spots[slot], at) < radius + crowd->presences[slot].radius &&
                wt_on_level_of(crowd, slot, at) && crowd->agents[slot].type == first->type &&
                may_make_way(crowd, slot, search->walker))
                lowest = slot;
        }
    return lowest;
}

/// Sends off all who stand in the lane, so that the walker need not fetch each of them: from where the trail
/// ahead passes the first, at `own`, up to `end`, and those behind it if it backs out. Their refuges are
/// beside `trail`. False when memory ran out.
static bool clear_lane(const wt_lane_search *search, uint32_t own, uint32_t end, const wt_trail *trail)
{
    wt_crowd *crowd = search->crowd;
    bool onward = trail == &search->ahead;
    wits_vec3 refuge;
    uint32_t mouth = wt_trail_find_refuge(search, trail, onward ? own : 0, WT_NONE, &refuge),
             furthest = mouth;
    if (mouth == WT_NONE)
        return true;
    wt_absence absence = {.pinch = trail->places[mouth - wt_min_uint(mouth, 2)].at,
                          .ushered = onward ? 0 : search->walker + 1};
    // Counted from the first, and negative behind it.
    for (int32_t i = onward ? 0 : -(int32_t)mouth; i < (int32_t)(end - own); i++) {
        wits_vec3 at = i < 0 ? trail->places[-i].at : search->ahead.places[own + (uint32_t)i].at;
        absence.slot = i == 0 ? search->slot : find_bystander(search, at);
        if (absence.slot == WT_NONE || (i != 0 && absence.slot == search->slot))
            continue;
        uint32_t found = wt_trail_find_refuge(search, trail, mouth, absence.slot, &refuge);
        if (found > mouth + REFUGE_NUDGE) // all near the mouth are taken
            continue;
        furthest = wt_max_uint(furthest, found);
        absence.depth = search->size * wt_max((float)mouth + (float)(onward ? -i - (int32_t)own : i), 0);
        if (!send_to_refuge(crowd, absence, refuge, crowd->agents[search->walker].priority))
            return false;
    }
    for (uint32_t i = 0; i < crowd->absences.count && !onward; i++)
        if (crowd->absences.items[i].ushered == absence.ushered)
            crowd->absences.items[i].stand = trail->places[wt_min_uint(furthest + 4, trail->count - 1)].at;
    return true;
}

/// Where a refuge lies behind the walker, or WT_NONE if backing out is not worth its time. `ahead` is where
/// one lies ahead.
static uint32_t find_refuge_behind(wt_lane_search *search, uint32_t own, uint32_t ahead)
{
    const wt_agent *agent = &search->crowd->agents[search->slot],
                   *walker = &search->crowd->agents[search->walker];
    bool far = wt_min_uint(ahead, search->ahead.count) - own > REFUGE_NUDGE;
    bool blocked = ahead == WT_NONE && walker->stalled > 1;
    // After a short push, the two can change places once the walker has arrived. In a dead end they cannot.
    bool final = ahead == WT_NONE && ((walker->flags & WT_AGENT_RETURNING) || wt_trail_ends_blind(search));
    if (walker->setbacks >= REFUGE_SETBACKS || !(far || blocked || final))
        return WT_NONE;
    wits_vec3 refuge;
    wt_trail_trace_onward(search, wt_agent_place(agent), wt_flat(wt_sub3(walker->at, agent->at)));
    uint32_t behind = wt_trail_find_refuge(search, &search->behind, 0, search->slot, &refuge);
    if (behind == WT_NONE || (ahead != WT_NONE && ahead - own < REFUGE_NUDGE + 4 * behind))
        return WT_NONE;
    return blocked || !wt_trail_is_busy(search, &search->behind, behind) ? behind : WT_NONE;
}

/// False when memory ran out.
static bool seek_refuge(wt_crowd *crowd, uint32_t slot, uint32_t walker)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_lane_search search = {.crowd = crowd,
                             .slot = slot,
                             .walker = walker,
                             .mesh = wt_agent_land(crowd, slot),
                             .areas = wt_filter_of(crowd, agent)->areas,
                             .size = wt_agent_size(crowd->presences[slot].radius)};
    wt_agent *other = &crowd->agents[walker];
    if (!search.mesh || ((other->flags & WT_AGENT_RETURNING) && other->setbacks >= REFUGE_SETBACKS))
        return true;
    wt_trail_trace_ahead(&search);
    uint32_t own = wt_trail_find(&search.ahead, agent->at, WT_FAR, WT_FAR);
    if (own == WT_NONE)
        return true;
    wits_vec3 refuge;
    uint32_t ahead = wt_trail_find_refuge(&search, &search.ahead, own, slot, &refuge);
    uint32_t behind = find_refuge_behind(&search, own, ahead);
    if (behind != WT_NONE) {
        other->setbacks++;
        return clear_lane(&search, own, wt_min_uint(ahead, search.ahead.count), &search.behind);
    }
    search.behind.count = 0;
    if (ahead == WT_NONE || wt_trail_is_busy(&search, &search.ahead, ahead))
        return true;
    other->setbacks += (other->flags & WT_AGENT_RETURNING) != 0;
    return clear_lane(&search, own, ahead + 1, &search.ahead);
}

// Coming out, and going back

/// Whether anyone is still to go through the lane first: a walker, or one whose post is deeper in.
static bool lane_is_wanted(const wt_crowd *crowd, const wt_absence *absence)
{
    float size = wt_agent_size(crowd->presences[absence->slot].radius);
    for (const wt_absence *other = crowd->absences.items;
         other < crowd->absences.items + crowd->absences.count; other++)
        if (other->depth > absence->depth && crowd->presences[other->slot].bearing == WT_BEARING_STANDS &&
            !(crowd->agents[other->slot].flags & WT_AGENT_STOPPED) &&
            wt_distance3(other->pinch, absence->pinch) < 4 * size)
            return true;
    float range = absence->depth + REFUGE_NOTICE * size;
    for (wt_grid_walk walk = wt_grid_near(&crowd->grid, wt_flat(absence->pinch), range); wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            const wt_agent *agent = &crowd->agents[crowd->grid.ids[i]];
            float distance = wt_distance3(agent->at, absence->pinch);
            if (!wt_agent_travels(agent) || (agent->flags & (WT_AGENT_STOPPED | WT_AGENT_STUCK)) ||
                agent->speed == 0 || agent->poly == WT_NONE || distance > range)
                continue;
            if (agent->corner_count == 0 ? distance < REFUGE_NOTICE * size
                                         : wt_route_runs_by(crowd, agent, absence->pinch, 2 * size, range))
                return true;
        }
    return false;
}

/// The point of an agent's path that is `lead` further on than the one nearest to `at`.
static wt_vec2 point_further_on(const wt_crowd *crowd, const wt_agent *agent, wits_vec3 at, float lead)
{
    const wt_route_corner *corners = wt_corners_of(crowd, agent);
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
static void usher_walker(wt_crowd *crowd, const wt_absence *absence)
{
    uint32_t slot = absence->ushered - 1;
    const wt_agent *leaver = &crowd->agents[absence->slot];
    wt_agent *walker = &crowd->agents[slot];
    if (!is_under_way(crowd, slot) || leaver->corner_count == 0 || (walker->flags & WT_AGENT_USHERED))
        return;
    const wits_navmesh *mesh = wt_agent_land(crowd, slot);
    if (!mesh)
        return;
    float size = wt_agent_size(crowd->presences[slot].radius);
    float left = wt_flat_distance(walker->at, absence->stand) - size;
    if (left > absence->depth + REFUGE_NOTICE * size ||
        !(wt_route_runs_by(crowd, walker, absence->pinch, 2 * size, WT_FAR) ||
          wt_route_runs_by(crowd, walker, leaver->at, 2 * size, WT_FAR)))
        return; // it has been sent elsewhere
    wt_vec2 aim = wt_flat(absence->stand);
    if (wt_distance3(walker->at, absence->pinch) > 2 * size &&
        !wt_route_clear(mesh, wt_agent_place(walker), absence->stand, wt_filter_of(crowd, walker)->areas,
                        NULL))
        aim = point_further_on(crowd, leaver, walker->at, 1.5f * size);
    walker->retreat = wt_scale2(wt_unit2(wt_sub2(aim, wt_flat(walker->at))),
                                wt_min(walker->speed, wt_braking_speed(walker, left, 0)));
    walker->flags |= WT_AGENT_USHERED;
}

/// Returns whether it is still away.
static bool keep_absence(wt_crowd *crowd, const wt_absence *absence, float dt)
{
    wt_agent *agent = &crowd->agents[absence->slot];
    if (!(agent->flags & WT_AGENT_AWAY))
        return false;
    if (agent->flags & WT_AGENT_LEAVING) {
        if (absence->ushered && crowd->presences[absence->slot].bearing == WT_BEARING_STANDS &&
            !(agent->flags & WT_AGENT_STOPPED))
            usher_walker(crowd, absence);
        return true;
    }
    if (agent->check_in > dt || lane_is_wanted(crowd, absence))
        return true;
    agent->flags &= ~(uint32_t)WT_AGENT_AWAY;
    set_out_for_home(crowd, absence->slot, absence->post, absence->slack);
    return false;
}

bool wt_crowd_keep_refuges(wt_crowd *crowd, float dt)
{
    for (uint32_t i = crowd->absences.count; i-- > 0;)
        if (!keep_absence(crowd, &crowd->absences.items[i], dt))
            crowd->absences.items[i] = crowd->absences.items[--crowd->absences.count];
    wt_crowd_list_callers(crowd, WT_CALL_REFUGE);
    bool sound = true;
    for (uint32_t i = 0, searches = 0; i < crowd->callers.count && searches < REFUGE_SEARCHES; i++) {
        uint32_t slot = (uint32_t)crowd->callers.items[i], walker = find_hindered_walker(crowd, slot);
        crowd->calls[slot] &= ~WT_CALL_REFUGE;
        searches += walker != WT_NONE;
        sound &= walker == WT_NONE || seek_refuge(crowd, slot, walker);
    }
    return sound;
}
