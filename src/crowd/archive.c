// Saving, loading and hashing a crowd.
#include "crowd/state.h"

#define AGENT_FLOATS ((offsetof(wt_agent, right_of_way.role) - offsetof(wt_agent, own_speed)) / sizeof(float))
#define ROUTE_CORNER_FLOATS (offsetof(wt_route_corner, poly) / sizeof(float))
#define CHOKEPOINT_FLOATS (offsetof(wt_chokepoint, backward) / sizeof(float))
#define PARKING_FLOATS (offsetof(wt_parking, slot) / sizeof(float))
#define AGENT_BYTES offsetof(wt_agent, end_of_saved)

/// No length, speed or time in a crowd comes near this, and products of a few such are still finite.
#define CROWD_LARGEST_VALUE 1e9f

static bool floats_are_modest(const void *floats, size_t count)
{
    bool modest = true;
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        modest &= fabsf(value) <= CROWD_LARGEST_VALUE;
    }
    return modest;
}

static bool agent_numbers_are_valid(const wt_agent *agent)
{
    const float never_negative[] = {agent->speed,         agent->acceleration,  agent->stopping_distance,
                                    agent->angular_speed, agent->own_speed,     agent->own_stopping_distance,
                                    agent->stalled,       agent->crossing.time, agent->crossing.duration,
                                    agent->ground_share,  agent->since_look,    agent->jump_time,
                                    agent->turn_radius,   agent->wall_distance, agent->remaining};
    bool valid = floats_are_modest((const char *)agent + offsetof(wt_agent, own_speed), AGENT_FLOATS);
    for (uint32_t i = 0; i < WT_COUNT(never_negative); i++)
        valid &= never_negative[i] >= 0;
    for (const wt_claim *claim = agent->claims; claim < agent->claims + WT_PASSAGE_KINDS; claim++)
        valid &=
            floats_are_modest(&claim->waited, 1) && claim->state < WT_CLAIM_STATES && claim->backward < 2;
    valid &= floats_are_modest(&agent->crossing, offsetof(wt_traversal, motion) / sizeof(float)) &&
             agent->crossing.motion <= WITS_MOTION_TELEPORT && agent->ground_share <= 1;
    valid &= wt_length3(agent->ease) <= WT_MOST_EASE;
    return valid && agent->type < WITS_MAX_AGENT_TYPES && agent->avoidance <= WITS_AVOIDANCE_HIGH &&
           agent->locomotion <= WITS_LOCOMOTION_VEHICLE && agent->priority < 100 &&
           agent->lent_priority < 100 && agent->order < WT_ORDERS && agent->outcome < WT_OUTCOMES &&
           agent->need < WT_NEEDS && agent->transit < WT_TRANSITS && agent->lead < WT_LEADS &&
           agent->backing < WT_BACKINGS && agent->footing < WT_FOOTINGS &&
           agent->steering <= WITS_STEER_WANDER;
}

/// Only the corners that are still ahead, so the result does not depend on where they are kept.
static void archive_route(wt_archive *archive, wt_crowd *crowd, wt_agent *agent)
{
    uint64_t bytes = (uint64_t)agent->corner_count * sizeof(wt_route_corner);
    if (bytes == 0)
        return;
    if (wt_loading(archive)) {
        if (!wt_archive_check(archive, archive->position + bytes <= archive->end, "the length of a path"))
            return;
        agent->next_corner = wt_route_block_fit(&crowd->route_blocks, &crowd->routes[agent - crowd->agents],
                                                agent->corner_count, NULL, 0);
        if (!wt_archive_allocated(archive, agent->next_corner != NULL))
            return;
    }
    wt_route_corner *corners = agent->next_corner;
    wt_archive_bytes(archive, corners, (size_t)bytes);
    if (!wt_loading(archive))
        return;
    bool valid = corners[agent->corner_count - 1].offmesh == WT_NONE;
    for (uint32_t i = 0; i < agent->corner_count; i++)
        valid &= floats_are_modest(&corners[i], ROUTE_CORNER_FLOATS);
    wt_archive_check(archive, valid, "a corner of a path");
}

static void archive_agent(wt_archive *archive, wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    bool exists = agent->mode != WT_MODE_NONE;
    uint8_t rest = crowd->rest[slot] & ~WT_REST_VIEWED;
    wt_archive_bool(archive, &exists);
    wt_archive_int(archive, &rest);
    if (wt_loading(archive))
        crowd->rest[slot] = rest & ~WT_REST_VIEWED;
    if (!exists) {
        if (wt_loading(archive)) {
            *agent = (wt_agent){0};
            crowd->requests[slot] = 0;
            crowd->owed[slot] = 0;
        }
        return;
    }
    wt_archive_int(archive, &crowd->requests[slot]);
    wt_archive_float(archive, &crowd->owed[slot]);
    wt_archive_bytes(archive, agent, AGENT_BYTES);
    if (wt_loading(archive)) {
        wt_intern_load_holder(archive, &crowd->filters, &agent->filter);
        wt_intern_load_holder(archive, &crowd->flocks, &agent->flock);
        bool valid = wt_actor_exists(crowd->actors, slot) && wt_zero_to(crowd->owed[slot], 1) &&
                     agent_numbers_are_valid(agent) && (!agent->transit || crowd->decks->list.count > 0) &&
                     (!agent->group || (crowd->requests[slot] & WT_REQUEST_GROUP)) &&
                     wt_agent_is_consistent(crowd, agent);
        if (!wt_archive_check(archive, valid, "an agent"))
            return;
    }
    archive_route(archive, crowd, agent);
}

static void archive_crowd_flock(wt_archive *archive, void *record, void *context)
{
    (void)context;
    wt_archive_def(archive, &wt_flock_table, record);
}

static void archive_crowd_filter(wt_archive *archive, void *record, void *context)
{
    (void)context;
    wits_filter *filter = record;
    wt_archive_int(archive, &filter->areas);
    wt_archive_float(archive, &filter->snap);
    wt_archive_int(archive, &filter->prefer_below);
    wt_archive_float(archive, &filter->climb_cost);
    wt_archive_floats(archive, filter->costs, WITS_MAX_AREAS);
    if (!wt_loading(archive))
        return;
    filter->size = sizeof *filter;
    bool valid = filter->snap >= 0 && wt_zero_to(filter->climb_cost, CROWD_LARGEST_VALUE) &&
                 floats_are_modest(filter->costs, WITS_MAX_AREAS);
    for (uint32_t area = 0; area < WITS_MAX_AREAS; area++)
        valid &= filter->costs[area] == 0 || filter->costs[area] > 1e-9f;
    wt_archive_check(archive, valid, "an agent's filter");
}

static void archive_chokepoint(wt_archive *archive, wt_chokepoint *chokepoint)
{
    wt_archive_bytes(archive, chokepoint, CHOKEPOINT_FLOATS * sizeof(float));
    wt_archive_index(archive, &chokepoint->backward, 2);
    wt_archive_check(archive, floats_are_modest(chokepoint, CHOKEPOINT_FLOATS), "a chokepoint");
}

static void archive_group(wt_archive *archive, wt_agent_group *group)
{
    wt_archive_bytes(archive, group, sizeof *group);
    wt_archive_check(archive,
                     floats_are_modest(group, offsetof(wt_agent_group, waypoint_count) / sizeof(float)) &&
                         group->stage < WT_GROUP_STAGES && group->formation <= WITS_FORMATION_RING &&
                         group->spacing >= 0 && group->width >= 0 && group->depth >= 0 &&
                         group->waypoint_count <= WT_GROUP_WAYPOINTS &&
                         (group->stage != WT_GROUP_MARCHING || group->waypoint_count >= 2),
                     "a group");
}

static void archive_parking(wt_archive *archive, wt_parking *parking, uint32_t span)
{
    wt_archive_bytes(archive, parking, PARKING_FLOATS * sizeof(float));
    wt_archive_index(archive, &parking->slot, span);
    wt_archive_index(archive, &parking->backer, span + 1);
    wt_archive_check(archive, floats_are_modest(parking, PARKING_FLOATS) && parking->depth >= 0,
                     "an agent that makes way");
}

void wt_crowd_archive(wt_archive *archive, wt_crowd *crowd)
{
    wt_env *env = crowd->env;
    wt_archive_def(archive, &wt_crowd_table, &crowd->def);
    wt_archive_bytes(archive, crowd->words, sizeof crowd->words);
    wt_archive_bytes(archive, crowd->versions, sizeof crowd->versions);
    wt_archive_int(archive, &crowd->beat);
    wt_archive_int(archive, &crowd->types_stamp);
    wt_archive_floats(archive, crowd->area_speeds, WITS_MAX_AREAS);
    for (uint32_t area = 0; area < WITS_MAX_AREAS; area++)
        wt_archive_check(archive, wt_zero_to(crowd->area_speeds[area], 1), "the speed of an area");
    wt_intern_pool_archive_records(archive, env, &crowd->filters, sizeof(wits_filter), archive_crowd_filter,
                                   NULL);
    wt_intern_pool_archive_records(archive, env, &crowd->flocks, sizeof(wits_flock_def), archive_crowd_flock,
                                   NULL);
    wt_archive_array(archive, env, &crowd->chokepoints, CHOKEPOINT_FLOATS * sizeof(float));
    for (uint32_t i = 0; i < crowd->chokepoints.count; i++)
        archive_chokepoint(archive, &crowd->chokepoints.items[i]);

    uint32_t span = wt_actors_span(crowd->actors);
    wt_archive_array(archive, env, &crowd->groups, sizeof(wt_agent_group));
    for (uint32_t i = 0; i < crowd->groups.count; i++)
        archive_group(archive, &crowd->groups.items[i]);
    wt_archive_array(archive, env, &crowd->parkings, sizeof(wt_parking));
    for (uint32_t i = 0; i < crowd->parkings.count; i++)
        archive_parking(archive, &crowd->parkings.items[i], span);
    if (wt_loading(archive)) {
        crowd->drift = WT_FAR;
        for (uint32_t slot = span; slot < crowd->capacity; slot++) {
            crowd->agents[slot] = (wt_agent){0};
            crowd->requests[slot] = crowd->rest[slot] = 0;
            crowd->owed[slot] = 0;
        }
    }
    for (uint32_t slot = 0; slot < span && wt_archive_ok(archive); slot++)
        archive_agent(archive, crowd, slot);
    if (wt_loading(archive)) {
        wt_intern_pool_index(&crowd->filters);
        wt_intern_pool_index(&crowd->flocks);
    }
    wt_planner_archive(archive, crowd);
}
