// Right of way where two cannot pass: doors, and passages of one lane.
//
// Gates are not baked. An agent that is held up measures the ground along its path, and a narrow stretch
// becomes a gate for as long as both directions want it. So they suit any navmesh, follow carving, and cost
// nothing where nobody is in the way.
#include "crowd/walker.h"

// Lengths are in radii. The navmesh is the ground left to a centre, so two can just pass in a width of 2.
#define GATE_WIDTH 3.0f
#define GATE_SIGHT 10.0f
#define GATE_NOTICE                                                                                          \
    20.0f // one that is known is seen from here, so that newcomers do not press on those who wait
#define GATE_STAND_BACK 6.0f
#define GATE_JOIN 6.0f // narrow stretches this close together are one gate, since two would deadlock
#define GATE_MAX_SAMPLES 120
#define GATE_LINGER 10.0f // seconds

// Measuring

/// The way across the ground at a place, along `across`. False if that is wide.
static bool measure_chord(const wt_walker *walker, wt_place place, wt_vec2 across, float *width,
                          wits_vec3 *middle)
{
    wt_nav_move one, other;
    wt_vec2 at = wt_flat(place.at);
    float left = *width;
    if (wt_nav_walk_flat(walker->mesh, place, wt_along2(at, across, left), walker->areas, &one))
        return false;
    left -= left * one.share;
    if (wt_nav_walk_flat(walker->mesh, place, wt_along2(at, across, -left), walker->areas, &other))
        return false;
    *width = wt_flat_distance(one.end.at, other.end.at);
    *middle = wt_lift(wt_flat(wt_mix3(one.end.at, other.end.at, 0.5f)), place.at.y);
    return true;
}

/// Whether the ground is narrower than `width` here. A path may enter a door at a slant, so it tries three
/// ways across, and gives the middle of the shortest and the way through.
static bool measure_width(const wt_walker *walker, wt_place place, wt_vec2 way, float width,
                          wits_vec3 *middle, wt_vec2 *through)
{
    static const wt_vec2 turns[] = {{1, 0}, {0.7660444f, 0.6427876f}, {0.7660444f, -0.6427876f}};
    bool narrow = false;
    for (uint32_t i = 0; i < WT_COUNT(turns); i++) {
        wt_vec2 turned = wt_turn2(way, turns[i]);
        if (measure_chord(walker, place, wt_left2(turned), &width, middle)) {
            narrow = true;
            *through = turned;
        }
    }
    return narrow;
}

/// Moves a place `length` along the path, whose next corner is `*next`. False at its end, or at a link.
static bool step_along_path(const wt_walker *walker, wt_place *place, uint32_t *next, float length,
                            wt_vec2 *way)
{
    const wt_route_corner *corners = wt_corners_of(walker->crowd, walker->agent);
    for (; *next < walker->agent->corner_count; ++*next) {
        wt_vec2 leg = wt_flat(wt_sub3(corners[*next].at, place->at));
        float leg_length = wt_length2(leg);
        wt_nav_move move;
        wt_nav_slide(walker->mesh, *place, wt_add2(wt_flat(place->at), wt_limit2(leg, length)), walker->areas,
                     &move);
        *place = move.end;
        *way = wt_unit2(leg);
        if (leg_length >= length)
            return true;
        if (corners[*next].way != WT_NONE)
            return false;
        length -= leg_length;
    }
    return false;
}

void wt_walker_find_gate(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    wt_place place = wt_agent_place(agent);
    wt_vec2 way = wt_unit2(wt_flat(wt_sub3(wt_corners_of(walker->crowd, agent)->at, agent->at))),
            through = way;
    float sight = walker->crowd->near_gate[walker->slot] ? GATE_NOTICE : GATE_SIGHT;
    int32_t first = -1, last = -1;
    uint32_t next = 0;
    for (int32_t sample = 0; sample < GATE_MAX_SAMPLES; sample++) {
        wits_vec3 middle = {0};
        if (measure_width(walker, place, way, GATE_WIDTH * walker->size, &middle, &through)) {
            if (first < 0) {
                first = sample;
                agent->mouths[0] = wt_along3(middle, wt_lift(through, 0), -walker->size);
            }
            last = sample;
            agent->mouths[1] = wt_along3(middle, wt_lift(through, 0), walker->size);
        }
        if ((float)sample > (first < 0 ? sight : (float)last + GATE_JOIN) ||
            !step_along_path(walker, &place, &next, walker->size, &way))
            break;
    }
    agent->gate_in = agent->gate_out = 0;
    if (first < 0) {
        agent->gate = 0;
        return;
    }
    agent->gate_in = agent->remaining - ((float)first - 0.5f) * walker->size;
    agent->gate_out = agent->remaining - (float)(last + 1) * walker->size;
    agent->flags |= WT_AGENT_SEEKS_GATE;
    walker->crowd->calls[walker->slot] |= WT_CALL_GATE;
}

void wt_walker_mind_lane(const wt_walker *walker)
{
    if (walker->neighbor_count == 0)
        return;
    const wt_neighbor *nearest = &walker->neighbors[0];
    float width = 1.1f * (walker->radius + walker->crowd->presences[nearest->slot].radius);
    wits_vec3 middle;
    wt_vec2 through;
    if (measure_width(walker, wt_agent_place(walker->agent), nearest->toward, width, &middle, &through))
        walker->crowd->calls[walker->slot] |= WT_CALL_REFUGE;
}

float wt_walker_mind_gate(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    const wt_gate *gate = &walker->crowd->gates.items[agent->gate - 1];
    uint32_t backward = (agent->flags & WT_AGENT_BACKWARD) != 0;
    float ahead = (agent->remaining - agent->gate_in) / walker->size;
    bool held = gate->backward == backward;
    bool open =
        held && (gate->inside[!backward] == 0 || gate->draining > 0.8f * walker->crowd->def.turn_time);
    wt_agent_flag(agent, WT_AGENT_WAITING, ahead > 0 && !open);
    if (ahead <= 0) {
        // Who is further through goes first, and so is never pushed from behind.
        float left = wt_clamp((agent->remaining - agent->gate_out) / walker->size, 0, 100) / 10;
        walker->rank = (held ? WT_RANK_IN_GATE : WT_RANK_WRONG_WAY) + left;
        return FLT_MAX;
    }
    walker->rank = (open ? WT_RANK_APPROACHING : WT_RANK_WAITING) + wt_min(ahead, 19);
    return open ? FLT_MAX : wt_max(2 * (ahead - GATE_STAND_BACK) * walker->size, -0.5f * agent->speed);
}

// Keeping

/// Finds the gate that an agent has measured, by the mouth at which it will come out, or else the one at
/// which it goes in. False if there is none.
static bool join_known_gate(wt_crowd *crowd, wt_agent *agent, float size)
{
    float least = 3 * size;
    agent->gate = 0;
    for (uint32_t i = 0; i < crowd->gates.count; i++) {
        const wt_gate *gate = &crowd->gates.items[i];
        for (uint32_t backward = 0; backward < 2 && gate->radius > 0; backward++) {
            float out = wt_distance3(agent->mouths[1], gate->mouths[!backward]);
            float in = wt_distance3(agent->mouths[0], gate->mouths[backward]);
            wits_vec3 along = wt_sub3(gate->mouths[!backward], gate->mouths[backward]);
            // In a short gate either mouth is near, and only the direction tells.
            bool against = wt_length3(along) < 2 * GATE_JOIN * size &&
                           wt_dot3(along, wt_sub3(agent->mouths[1], agent->mouths[0])) < 0;
            if (wt_min(out, in) < least && !against) {
                least = wt_min(out, in);
                agent->gate = i + 1;
                wt_agent_flag(agent, WT_AGENT_BACKWARD, backward);
            }
        }
    }
    return agent->gate != 0;
}

static bool open_gate(wt_crowd *crowd, wt_agent *agent, float size)
{
    uint32_t index = 0;
    while (index < crowd->gates.count && crowd->gates.items[index].radius > 0)
        index++;
    if (index == crowd->gates.count && !wt_array_push(crowd->env, &crowd->gates, (wt_gate){0}))
        return false;
    crowd->gates.items[index] = (wt_gate){.mouths = {agent->mouths[0], agent->mouths[1]}, .radius = size};
    agent->gate = index + 1;
    agent->flags &= ~(uint32_t)WT_AGENT_BACKWARD;
    return true;
}

/// False when memory ran out.
static bool count_at_gate(wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    float size = wt_agent_size(crowd->actors->bodies[slot].radius);
    bool bound = agent->gate_in > agent->gate_out && agent->remaining > agent->gate_out &&
                 crowd->presences[slot].bearing == WT_BEARING_WALKS;
    bool sound = true;
    // One that is inside does not know where the way in is.
    if (bound && (agent->flags & WT_AGENT_SEEKS_GATE) && !join_known_gate(crowd, agent, size) &&
        agent->remaining > agent->gate_in && agent->hindered > 0)
        sound = open_gate(crowd, agent, size);
    agent->flags &= ~(uint32_t)WT_AGENT_SEEKS_GATE;
    if (!bound || !agent->gate || crowd->gates.items[agent->gate - 1].radius == 0) {
        agent->gate = 0;
        agent->gate_in = agent->gate_out = 0;
        crowd->calls[slot] &= ~WT_CALL_GATE;
        return sound;
    }
    wt_gate *gate = &crowd->gates.items[agent->gate - 1];
    uint32_t backward = (agent->flags & WT_AGENT_BACKWARD) != 0;
    gate->inside[backward] += agent->remaining <= agent->gate_in;
    gate->near[backward]++;
    return true;
}

static void settle_gate(wt_gate *gate, float turn_time, float dt)
{
    uint32_t holders = gate->backward, others = !holders;
    bool draining = gate->inside[others] > 0;
    gate->draining = draining ? wt_min(gate->draining + dt, 1e6f) : 0;
    gate->held = gate->near[others] == 0 ? 0 : draining ? gate->held : gate->held + dt;
    // Those inside who cannot be backed out may do better going on.
    if (gate->near[others] > 0 &&
        (gate->near[holders] == 0 || wt_max(gate->held, gate->draining) > turn_time)) {
        gate->backward = others;
        gate->held = gate->draining = 0;
    }
    gate->unneeded = gate->near[0] > 0 && gate->near[1] > 0 ? 0 : gate->unneeded + dt;
    if (gate->unneeded > GATE_LINGER)
        gate->radius = 0;
}

/// Has those near a gate look for it, before they are held up.
static void announce_gate(wt_crowd *crowd, const wt_gate *gate)
{
    const wt_grid *grid = &crowd->grid;
    float range = GATE_NOTICE * gate->radius;
    for (uint32_t end = 0; end < 2; end++)
        for (wt_grid_walk walk = wt_grid_near(grid, wt_flat(gate->mouths[end]), range); wt_grid_next(&walk);)
            for (uint32_t i = walk.begin; i < walk.end; i++)
                if (wt_distance3(wt_v3(grid->x[i], grid->y[i], grid->z[i]), gate->mouths[end]) < range)
                    crowd->near_gate[grid->ids[i]] = 1;
}

bool wt_crowd_keep_gates(wt_crowd *crowd, float dt)
{
    bool sound = true;
    for (uint32_t i = 0; i < crowd->gates.count; i++) {
        wt_gate *gate = &crowd->gates.items[i];
        gate->inside[0] = gate->inside[1] = gate->near[0] = gate->near[1] = 0;
    }
    wt_crowd_list_callers(crowd, WT_CALL_GATE);
    for (uint32_t i = 0; i < crowd->callers.count; i++)
        sound &= count_at_gate(crowd, (uint32_t)crowd->callers.items[i]);
    memset(crowd->near_gate, 0, wt_actors_span(crowd->actors));
    for (uint32_t i = 0; i < crowd->gates.count; i++) {
        wt_gate *gate = &crowd->gates.items[i];
        if (gate->radius > 0)
            settle_gate(gate, crowd->def.turn_time, dt);
        if (gate->radius > 0 && gate->unneeded < GATE_LINGER / 2)
            announce_gate(crowd, gate);
    }
    return sound;
}
