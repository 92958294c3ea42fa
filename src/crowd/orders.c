// Orders to one agent, and what can be read of it.
#include "crowd/state.h"

#define AGENT_MAX_KNOCKBACK 1000.0f // m/s

bool wt_agent_exists(const wt_crowd *crowd, uint32_t slot)
{
    return crowd && slot < crowd->capacity && crowd->agents[slot].mode != WT_MODE_NONE;
}

/// Null if there is no agent. An order of another kind, or about another actor, starts afresh.
static wt_agent *give_order(wt_crowd *crowd, uint32_t slot, wt_agent_order order, wits_actor target)
{
    if (!wt_agent_exists(crowd, slot))
        return NULL;
    wt_agent *agent = &crowd->agents[slot];
    if (agent->order != order || agent->target != target || agent->group) {
        wt_agent_halt(crowd, slot, WT_OUTCOME_NONE);
        if (order >= WT_ORDER_STEER)
            wt_agent_set_mode(crowd, slot, WT_MODE_STEERING);
        agent->partial = false;
        agent->transit = WT_TRANSIT_NONE;
        agent->group = 0;
        agent->order = (uint8_t)order;
        agent->target = target;
        agent->order_velocity = agent->escort_offset = agent->resting_facing = wt_v2(0, 0);
        agent->steering_range = agent->wander_rate = 0;
    }
    if (target)
        crowd->requests[slot] |= WT_REQUEST_TRACK;
    return agent;
}

void wt_agent_go(wt_crowd *crowd, uint32_t slot, wits_vec3 destination)
{
    if (give_order(crowd, slot, WT_ORDER_GO, 0))
        wt_agent_head_for(crowd, slot, wt_agent_lower_to_feet(crowd, slot, destination));
}

/// Until the next step finds the exact place, the agent is bound for the target itself.
static void set_out_after(wt_crowd *crowd, uint32_t slot, wits_actor target)
{
    const wt_agent *agent = &crowd->agents[slot];
    uint32_t other = wt_actors_find(crowd->actors, target);
    if (other != WT_NONE && !wt_agent_busy(agent) && agent->outcome == WT_OUTCOME_NONE)
        wt_agent_head_for(crowd, slot, crowd->actors->positions[other]);
}

void wt_agent_follow(wt_crowd *crowd, uint32_t slot, wits_actor target)
{
    if (give_order(crowd, slot, WT_ORDER_FOLLOW, target))
        set_out_after(crowd, slot, target);
}

void wt_agent_escort(wt_crowd *crowd, uint32_t slot, wits_actor leader, wt_vec2 place)
{
    wt_agent *agent = give_order(crowd, slot, WT_ORDER_ESCORT, leader);
    if (!agent)
        return;
    agent->escort_offset = place;
    set_out_after(crowd, slot, leader);
}

void wt_agent_steer(wt_crowd *crowd, uint32_t slot, const wits_steering_def *def, wits_actor target)
{
    wt_agent *agent = give_order(crowd, slot, WT_ORDER_STEER, target);
    if (!agent)
        return;
    agent->steering = (uint8_t)def->kind;
    agent->destination = wt_point_in_frame(crowd->decks, def->at, wt_berth_of(crowd->decks, agent->at));
    agent->steering_range = def->range;
}

void wt_agent_drive(wt_crowd *crowd, uint32_t slot, wt_vec2 velocity)
{
    wt_agent *agent = give_order(crowd, slot, WT_ORDER_DRIVE, 0);
    if (agent)
        agent->order_velocity = wt_direction_to_agent(crowd, agent, velocity);
}

void wt_agent_clear(wt_crowd *crowd, uint32_t slot)
{
    give_order(crowd, slot, WT_ORDER_NONE, 0);
}

void wt_agent_pause(wt_crowd *crowd, uint32_t slot, bool stopped)
{
    if (!wt_agent_exists(crowd, slot) || crowd->agents[slot].stopped == stopped)
        return;
    crowd->agents[slot].stopped = stopped;
    wt_agent_wake(crowd, slot);
}

void wt_agent_face(wt_crowd *crowd, uint32_t slot, wt_vec2 direction)
{
    if (!wt_agent_exists(crowd, slot))
        return;
    wt_vec2 *face = &crowd->agents[slot].face, before = *face;
    *face = wt_unit2(wt_direction_to_agent(crowd, &crowd->agents[slot], direction));
    if (!wt_is_zero2(wt_sub2(*face, before)))
        wt_agent_nudge(crowd, slot);
}

void wt_agent_set_pace(wt_crowd *crowd, uint32_t slot, float speed, float stopping_distance)
{
    if (!wt_agent_exists(crowd, slot))
        return;
    wt_agent *agent = &crowd->agents[slot];
    float stopped_at = agent->stopping_distance;
    if (speed != agent->pace)
        wt_agent_wake(crowd, slot);
    agent->pace = speed;
    agent->pace_stopping_distance = stopping_distance;
    agent->speed = speed < 0 ? agent->own_speed : speed;
    agent->stopping_distance = stopping_distance < 0 ? agent->own_stopping_distance : stopping_distance;
    // What was near enough may no longer be.
    if (agent->outcome == WT_OUTCOME_ARRIVED && agent->stopping_distance < stopped_at &&
        wt_flat_distance(agent->at, agent->destination) > agent->stopping_distance)
        wt_agent_set_mode(crowd, slot, WT_MODE_WALKING);
}

void wt_agent_push(wt_crowd *crowd, uint32_t slot, wt_vec2 velocity)
{
    if (!wt_agent_exists(crowd, slot))
        return;
    wt_agent *agent = &crowd->agents[slot];
    agent->knockback = wt_limit2(wt_add2(agent->knockback, wt_direction_to_agent(crowd, agent, velocity)),
                                 AGENT_MAX_KNOCKBACK);
    wt_agent_wake(crowd, slot);
}

// Readings

wits_activity wt_agent_activity(const wt_crowd *crowd, uint32_t slot)
{
    static const wits_activity ends[WT_OUTCOMES] = {WITS_AGENT_IDLE, WITS_AGENT_ARRIVED,
                                                    WITS_AGENT_UNREACHABLE};
    if (!wt_agent_exists(crowd, slot) || wt_actor_dead(crowd->actors, slot))
        return WITS_AGENT_IDLE;
    const wt_agent *agent = &crowd->agents[slot];
    if (wt_agent_on_link(agent))
        return WITS_AGENT_CROSSING;
    if (agent->poly == WT_NONE ||
        (agent->at.y < WT_BERTHS_TOP && wt_deck_is_stale(crowd->decks, wt_berth_of(crowd->decks, agent->at))))
        return WITS_AGENT_OFF_MESH;
    if (agent->mode == WT_MODE_WALKING)
        return wt_agent_waits(agent) ? WITS_AGENT_WAITING : WITS_AGENT_WALKING;
    if (agent->transit && agent->outcome == WT_OUTCOME_ARRIVED) // at the end of a leg
        return agent->transit == WT_TRANSIT_STRANDED ? WITS_AGENT_UNREACHABLE : WITS_AGENT_WAITING;
    return agent->mode == WT_MODE_STEERING ? WITS_AGENT_STEERING : ends[agent->outcome];
}

wits_path_status wt_agent_path_status(const wt_crowd *crowd, uint32_t slot)
{
    if (!wt_agent_exists(crowd, slot))
        return WITS_PATH_INVALID;
    const wt_agent *agent = &crowd->agents[slot];
    bool walks = agent->mode == WT_MODE_WALKING;
    if (agent->poly == WT_NONE || (!walks && agent->outcome == WT_OUTCOME_NONE))
        return WITS_PATH_INVALID;
    if ((walks && agent->need == WT_NEED_PATH) || agent->transit == WT_TRANSIT_UNDECIDED)
        return WITS_PATH_PENDING;
    return agent->partial || agent->transit == WT_TRANSIT_STRANDED ? WITS_PATH_PARTIAL : WITS_PATH_COMPLETE;
}

bool wt_agent_makes_way(const wt_crowd *crowd, uint32_t slot)
{
    return wt_agent_exists(crowd, slot) && wt_agent_parks(&crowd->agents[slot]);
}

float wt_agent_base_offset(const wt_crowd *crowd, uint32_t slot)
{
    return crowd ? crowd->agents[slot].base_offset : 0;
}

bool wt_agent_stuck(const wt_crowd *crowd, uint32_t slot)
{
    return wt_agent_exists(crowd, slot) && crowd->agents[slot].stuck;
}

static float remaining_of_leg(const wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    if (agent->outcome == WT_OUTCOME_ARRIVED)
        return wt_flat_distance(agent->at, agent->destination);
    if (agent->mode != WT_MODE_WALKING)
        return 0;
    float left = 0;
    if (agent->corner_count > 0) {
        const wt_route_corner *corner = agent->next_corner;
        left = wt_flat_distance(agent->at, corner->at) + corner->beyond;
    }
    if (agent->need != WT_NEED_NOTHING)
        left = wt_max(left, wt_flat_distance(agent->at, agent->destination));
    if (wt_agent_on_link(agent))
        left += wt_flat_distance(wt_world_point(crowd->decks, crowd->actors->positions[slot]),
                                 wt_world_point(crowd->decks, agent->at));
    return left;
}

float wt_agent_remaining(const wt_crowd *crowd, uint32_t slot)
{
    if (!wt_agent_exists(crowd, slot))
        return 0;
    const wt_agent *agent = &crowd->agents[slot];
    float left = remaining_of_leg(crowd, slot);
    if (agent->transit && agent->transit != WT_TRANSIT_STRANDED)
        left += wt_flat_distance(wt_world_point(crowd->decks, agent->destination),
                                 wt_world_point(crowd->decks, wt_agent_final_goal(crowd, slot)));
    return left;
}

/// The game may have taken its ground since the last step, which the agent itself learns only in the next.
static wits_activity reported_activity(const wt_crowd *crowd, uint32_t slot)
{
    wt_place place;
    bool needs_ground = !wt_actor_dead(crowd->actors, slot) && !wt_agent_on_link(&crowd->agents[slot]);
    return needs_ground && !wt_agent_own_ground(crowd, slot, &place, NULL) ? WITS_AGENT_OFF_MESH
                                                                           : wt_agent_activity(crowd, slot);
}

void wt_agent_state(const wt_crowd *crowd, uint32_t slot, wits_agent_state *state)
{
    const wt_agent *agent = &crowd->agents[slot];
    bool bound = agent->order != WT_ORDER_NONE && agent->order != WT_ORDER_DRIVE;
    *state =
        (wits_agent_state){.size = sizeof *state,
                           .activity = reported_activity(crowd, slot),
                           .path = wt_agent_path_status(crowd, slot),
                           .stopped = agent->stopped,
                           .stuck = agent->stuck,
                           .remaining = wt_agent_remaining(crowd, slot),
                           .at = wt_raise(crowd->actors->positions[slot], agent->base_offset),
                           .facing = wt_lift(crowd->actors->facings[slot], 0),
                           .velocity = crowd->actors->velocities[slot],
                           .desired_velocity = wt_lift(agent->desired, 0),
                           .avoiding_velocity = wt_lift(agent->chosen, 0),
                           .motion = wt_agent_on_link(agent) ? (wits_link_motion)agent->crossing.motion : 0,
                           .destination = bound ? agent->destination : agent->at,
                           .next_corner = agent->at,
                           .link = agent->link};
    if (!agent->update_position)
        state->velocity =
            wt_lift(wt_scale2(wt_add2(agent->velocity, agent->knockback), agent->ground_share), 0);
    if (agent->mode == WT_MODE_WALKING && !wt_agent_on_link(agent))
        state->next_corner = agent->corner_count ? agent->next_corner->at : agent->destination;
    if (crowd->decks->list.count > 0)
        wt_agent_state_in_world(crowd, slot, state);
}

static wits_corner describe_route_corner(const wits_navmesh *mesh, wits_vec3 at, uint32_t poly,
                                         uint32_t offmesh)
{
    wits_corner corner = {.at = at, .starts_link = offmesh != WT_NONE};
    if (offmesh < mesh->offmesh_links.count) {
        const wt_offmesh_link *record = &mesh->offmesh_links.items[offmesh];
        corner.area = record->area;
        corner.link_kind = record->kind;
        if (wt_pool_alive(&mesh->link_pool, record->link))
            corner.link = wt_pool_handle(&mesh->link_pool, record->link);
    } else if (wt_poly_exists(mesh, poly)) {
        corner.area = mesh->polys.items[poly].area;
    }
    return corner;
}

uint32_t wt_agent_corners(const wt_crowd *crowd, uint32_t slot, wits_corner *corners, uint32_t capacity)
{
    const wt_agent *agent = &crowd->agents[slot];
    const wits_navmesh *mesh = wt_mesh_of(crowd, agent);
    if (!mesh || agent->corner_count == 0 || agent->mode != WT_MODE_WALKING)
        return 0;
    if (capacity > 0)
        corners[0] = describe_route_corner(mesh, agent->at, agent->poly, WT_NONE);
    const wt_route_corner *ahead = agent->next_corner;
    for (uint32_t i = 0; i < agent->corner_count && i + 1 < capacity; i++)
        corners[i + 1] = describe_route_corner(mesh, ahead[i].at, ahead[i].poly, ahead[i].offmesh);
    for (uint32_t i = 0; i <= agent->corner_count && i < capacity; i++)
        corners[i].at = wt_world_point(crowd->decks, corners[i].at);
    return agent->corner_count + 1;
}

void wt_agent_prefetch(const wt_crowd *crowd, uint32_t slot)
{
    if (crowd)
        wt_prefetch_bytes(&crowd->agents[slot], sizeof(wt_agent));
}

void wt_agent_prefetch_corner(const wt_crowd *crowd, uint32_t slot)
{
    if (crowd)
        WT_PREFETCH(crowd->agents[slot].next_corner);
}
