// Saving, loading and hashing a crowd.
#include "crowd/state.h"

#define AGENT_FLOATS (offsetof(wt_agent, flags) / sizeof(float))
#define AGENT_INTEGER_BYTES (offsetof(wt_agent, first_corner) - offsetof(wt_agent, flags))
#define ROUTE_CORNER_FLOATS (offsetof(wt_route_corner, poly) / sizeof(float))
#define GATE_FLOATS (offsetof(wt_gate, backward) / sizeof(float))
#define ABSENCE_FLOATS (offsetof(wt_absence, slot) / sizeof(float))

_Static_assert(AGENT_FLOATS == 70 && AGENT_INTEGER_BYTES == 60,
               "this is the file format, and has no padding");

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

static bool agent_is_sound(const wt_crowd *crowd, const wt_agent *agent)
{
    float least =
        wt_min(wt_min(agent->speed, agent->acceleration), wt_min(agent->stopping_distance, agent->stalled));
    least =
        wt_min(wt_min(least, agent->angular_speed), wt_min(agent->own_speed, agent->own_stopping_distance));
    least = wt_min(wt_min(least, agent->link_time), wt_min(agent->jump_time, agent->remaining));
    return floats_are_modest(agent, AGENT_FLOATS) && least >= 0 && (agent->flags & WT_AGENT_EXISTS) &&
           agent->type < WITS_MAX_AGENT_TYPES && agent->avoidance <= WITS_AVOIDANCE_HIGH &&
           agent->priority < 100 && agent->lent_priority < 100 && agent->order < WT_ORDERS &&
           agent->activity <= WITS_AGENT_STEERING && agent->steering <= WITS_STEER_WANDER &&
           agent->gate <= crowd->gates.count && agent->filter <= crowd->filters.count &&
           agent->flock <= crowd->flocks.count;
}

/// Only the corners that are still ahead, so the result does not depend on where they are kept.
static void archive_route(wt_archive *archive, wt_crowd *crowd, wt_agent *agent)
{
    uint64_t bytes = (uint64_t)agent->corner_count * sizeof(wt_route_corner);
    if (wt_loading(archive)) {
        agent->first_corner = crowd->corners.count;
        if (!wt_archive_check(archive, archive->position + bytes <= archive->end, "the length of a path") ||
            !wt_archive_allocated(archive,
                                  wt_array_resize(crowd->env, &crowd->corners,
                                                  (uint64_t)agent->first_corner + agent->corner_count)))
            return;
    }
    if (bytes == 0)
        return;
    wt_route_corner *corners = wt_corners_of(crowd, agent);
    wt_archive_bytes(archive, corners, (size_t)bytes);
    if (!wt_loading(archive))
        return;
    bool sound = corners[agent->corner_count - 1].way == WT_NONE;
    for (uint32_t i = 0; i < agent->corner_count; i++)
        sound &= floats_are_modest(&corners[i], ROUTE_CORNER_FLOATS);
    wt_archive_check(archive, sound, "a corner of a path");
}

static void archive_agent(wt_archive *archive, wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    uint8_t head = agent->flags & WT_AGENT_EXISTS ? 0x80 | crowd->calls[slot] : 0;
    wt_archive_int(archive, &head);
    if (wt_loading(archive))
        crowd->calls[slot] = head & 0x7f;
    if (head == 0) {
        if (wt_loading(archive))
            *agent = (wt_agent){0};
        return;
    }
    wt_archive_bytes(archive, agent, offsetof(wt_agent, first_corner));
    if (wt_loading(archive)) {
        if (!wt_archive_check(archive, wt_actor_exists(crowd->actors, slot) && agent_is_sound(crowd, agent),
                              "an agent"))
            return;
        if (agent->filter)
            crowd->filters.items[agent->filter - 1].users++;
        if (agent->flock)
            crowd->flocks.items[agent->flock - 1].users++;
    }
    archive_route(archive, crowd, agent);
}

static void archive_crowd_filter(wt_archive *archive, wits_filter *filter)
{
    wt_archive_int(archive, &filter->areas);
    wt_archive_float(archive, &filter->snap);
    wt_archive_int(archive, &filter->prefer_below);
    wt_archive_floats(archive, filter->costs, WITS_MAX_AREAS);
    if (!wt_loading(archive))
        return;
    filter->size = sizeof *filter;
    bool sound = filter->snap >= 0 && floats_are_modest(filter->costs, WITS_MAX_AREAS);
    for (uint32_t area = 0; area < WITS_MAX_AREAS; area++)
        sound &= filter->costs[area] == 0 || filter->costs[area] > 1e-9f;
    wt_archive_check(archive, sound, "an agent's filter");
}

static void archive_gate(wt_archive *archive, wt_gate *gate)
{
    wt_archive_bytes(archive, gate, GATE_FLOATS * sizeof(float));
    wt_archive_index(archive, &gate->backward, 2);
    wt_archive_check(archive, floats_are_modest(gate, GATE_FLOATS), "a gate");
}

static void archive_absence(wt_archive *archive, wt_absence *absence, uint32_t span)
{
    wt_archive_bytes(archive, absence, ABSENCE_FLOATS * sizeof(float));
    wt_archive_index(archive, &absence->slot, span);
    wt_archive_index(archive, &absence->ushered, span + 1);
    wt_archive_check(archive, floats_are_modest(absence, ABSENCE_FLOATS) && absence->depth >= 0,
                     "an agent that makes way");
}

static void archive_plan_queue(wt_archive *archive, wt_crowd *crowd)
{
    uint32_t count = wt_archive_count(archive, crowd->queue.count - crowd->queue_head, sizeof(uint32_t));
    if (wt_loading(archive)) {
        crowd->queue_head = 0;
        if (!wt_archive_allocated(archive, wt_array_resize(crowd->env, &crowd->queue, count)))
            return;
    }
    for (uint32_t i = 0; i < count; i++)
        wt_archive_index(archive, &crowd->queue.items[crowd->queue_head + i], wt_actors_span(crowd->actors));
    wt_archive_float(archive, &crowd->debt);
}

void wt_crowd_archive(wt_archive *archive, wt_crowd *crowd)
{
    wt_env *env = crowd->env;
    wt_archive_def(archive, &wt_crowd_table, &crowd->def);
    wt_archive_bytes(archive, crowd->words, sizeof crowd->words);
    wt_archive_bytes(archive, crowd->versions, sizeof crowd->versions);
    wt_archive_array(archive, env, &crowd->filters, WITS_MAX_AREAS * sizeof(float));
    for (uint32_t i = 0; i < crowd->filters.count; i++)
        archive_crowd_filter(archive, &crowd->filters.items[i].filter);
    wt_archive_array(archive, env, &crowd->flocks, 4);
    if (crowd->flocks.count > 0)
        wt_archive_defs(archive, &wt_flock_table, crowd->flocks.items, crowd->flocks.count,
                        sizeof(wt_shared_flock));
    wt_archive_array(archive, env, &crowd->gates, GATE_FLOATS * sizeof(float));
    for (uint32_t i = 0; i < crowd->gates.count; i++)
        archive_gate(archive, &crowd->gates.items[i]);
    archive_plan_queue(archive, crowd);

    uint32_t span = wt_actors_span(crowd->actors);
    wt_archive_array(archive, env, &crowd->absences, sizeof(wt_absence));
    for (uint32_t i = 0; i < crowd->absences.count; i++)
        archive_absence(archive, &crowd->absences.items[i], span);
    if (wt_loading(archive)) {
        crowd->corners.count = 0;
        for (uint32_t slot = span; slot < crowd->capacity; slot++) {
            crowd->agents[slot] = (wt_agent){0};
            crowd->calls[slot] = 0;
        }
    }
    for (uint32_t slot = 0; slot < span && wt_archive_ok(archive); slot++)
        archive_agent(archive, crowd, slot);
}
