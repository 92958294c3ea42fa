// Trips that get on or off a platform.
//
// Such a trip is made in legs, each on one navmesh. The agent's `destination` is the end of its present leg,
// and its rider holds the true goal. It chooses a door, and waits a little way back from it. See boarding.c.
#include "crowd/transit.h"

#define TRANSIT_SAME_GOAL 0.02f   // m: a goal that is carried is given again with this much rounding
#define TRANSIT_NEW_GOAL 2.0f     // m by which a goal may move before its door is chosen again
#define TRANSIT_DOOR_SHIFT 2.0f   // m by which a door may have moved since it was chosen
#define TRANSIT_CLIMB_WEIGHT 4.0f // m of walking for each of height, in the choice of a door
#define TRANSIT_ABSENCE 3.0f      // m that a door counts as further, if the platform is not there

// In sizes
#define TRANSIT_STAND_BACK 6.0f

wits_vec3 wt_agent_final_goal(const wt_crowd *crowd, uint32_t slot)
{
    return crowd->agents[slot].transit ? wt_rider_of(crowd, slot)->goal : crowd->agents[slot].destination;
}

void wt_transit_start_leg(wt_crowd *crowd, uint32_t slot, wt_transit transit, wits_vec3 end)
{
    wt_agent *agent = &crowd->agents[slot];
    agent->transit = (uint8_t)transit;
    agent->destination = end;
    agent->partial = false;
    wt_agent_set_mode(crowd, slot, WT_MODE_WALKING);
    if (transit)
        crowd->requests[slot] |= WT_REQUEST_TRANSIT;
}

// Goals

void wt_agent_set_out(wt_crowd *crowd, uint32_t slot, wits_vec3 goal)
{
    const wt_agent *agent = &crowd->agents[slot];
    goal = wt_anchor_point(crowd->decks, agent->type, goal, true);
    bool direct = wt_berth_of(crowd->decks, goal) == wt_agent_berth(crowd, slot);
    if (!direct)
        wt_rider_of(crowd, slot)->goal = wt_rider_of(crowd, slot)->chosen_for = goal;
    wt_transit_start_leg(crowd, slot, direct ? WT_TRANSIT_NONE : WT_TRANSIT_UNDECIDED,
                         direct ? goal : agent->at);
}

bool wt_transit_takes_goal(wt_crowd *crowd, uint32_t slot, wits_vec3 *goal)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_rider *rider = wt_rider_of(crowd, slot);
    *goal = wt_anchor_point(crowd->decks, agent->type, *goal, true);
    uint32_t berth = wt_berth_of(crowd->decks, *goal);
    if (!agent->transit && berth == wt_agent_berth(crowd, slot)) {
        if (berth != WT_NONE && wt_distance3(*goal, agent->destination) < TRANSIT_SAME_GOAL)
            *goal = agent->destination;
        return false;
    }
    // One that has no door says so once, however its goal moves.
    bool as_before = agent->transit == WT_TRANSIT_STRANDED
                         ? berth == wt_berth_of(crowd->decks, rider->goal)
                         : wt_distance3(*goal, rider->chosen_for) < TRANSIT_NEW_GOAL;
    if (agent->transit && as_before)
        rider->goal = *goal;
    else
        wt_agent_set_out(crowd, slot, *goal);
    return true;
}

void wt_crowd_unanchor_goals(wt_crowd *crowd, uint32_t berth)
{
    const wt_placement *last = &crowd->decks->list.items[berth].placement;
    for (uint32_t slot = 0; slot < wt_actors_span(crowd->actors); slot++) {
        wt_agent *agent = &crowd->agents[slot];
        wits_vec3 goal = wt_agent_final_goal(crowd, slot);
        if ((!agent->transit && agent->mode != WT_MODE_WALKING) || wt_berth_of(crowd->decks, goal) != berth)
            continue;
        wt_rider_of(crowd, slot)->goal = wt_out_of_berth(last, goal);
        wt_transit_start_leg(crowd, slot, WT_TRANSIT_UNDECIDED, agent->at);
    }
}

// It chooses its door again. One that has no way to its goal has said so already, and stays where it is.
void wt_transit_lasting(wt_keep *keep, wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    WT_KEEP_RECORD (transit, keep, "transit", agent->transit != WT_TRANSIT_NONE) {
        wits_vec3 goal = wt_agent_final_goal(crowd, slot);
        wt_keep_anchored(transit, "goal", crowd->decks, &goal);
        bool stranded =
            wt_keep_bool(transit, "stranded",
                         agent->transit == WT_TRANSIT_STRANDED || agent->outcome == WT_OUTCOME_UNREACHABLE);
        if (!wt_keep_loading(transit) || agent->order == WT_ORDER_NONE || agent->mode == WT_MODE_STEERING)
            continue;
        if (crowd->decks->list.count == 0) { // the last platform has just gone
            wt_transit_start_leg(crowd, slot, WT_TRANSIT_NONE, goal);
            continue;
        }
        wt_rider_of(crowd, slot)->goal = wt_rider_of(crowd, slot)->chosen_for = goal;
        agent->transit = WT_TRANSIT_STRANDED;
        crowd->requests[slot] |= WT_REQUEST_TRANSIT;
        if (!stranded)
            wt_transit_start_leg(crowd, slot, WT_TRANSIT_UNDECIDED, agent->at);
    }
    bool astray = wt_berth_of(crowd->decks, agent->destination) != wt_agent_berth(crowd, slot);
    if (wt_keep_loading(keep) && astray && agent->mode == WT_MODE_WALKING && !agent->transit)
        wt_agent_set_out(crowd, slot, agent->destination); // it was saved from a stale berth
}

// Doors

wits_vec3 wt_gangway_near_end(const wt_crowd *crowd, uint32_t slot, const wt_gangway *gangway)
{
    return wt_agent_berth(crowd, slot) == WT_NONE ? gangway->ashore : gangway->aboard;
}

wt_deck *wt_deck_ahead(const wt_crowd *crowd, uint32_t slot)
{
    uint32_t berth = wt_rider_of(crowd, slot)->berth, own = wt_agent_berth(crowd, slot);
    const wits_level *level = *crowd->level;
    bool exists = berth < crowd->decks->list.count && berth < level->platforms.count &&
                  level->platforms.items[berth].object;
    return exists && (own == WT_NONE || own == berth) ? &crowd->decks->list.items[berth] : NULL;
}

const wt_gangway *wt_door_ahead(const wt_crowd *crowd, uint32_t slot)
{
    const wt_deck *deck = wt_deck_ahead(crowd, slot);
    const wt_gangway *best = NULL;
    float least = TRANSIT_DOOR_SHIFT;
    for (uint32_t i = 0; deck && i < deck->gangways.count; i++) {
        const wt_gangway *gangway = &deck->gangways.items[i];
        float distance = wt_distance3(gangway->ashore, wt_rider_of(crowd, slot)->door) -
                         (gangway->dock == deck->dock ? WT_ON_POINT : 0);
        if (gangway->type == crowd->agents[slot].type && distance < least) {
            best = gangway;
            least = distance;
        }
    }
    return best;
}

static bool transit_leads(wt_crowd *crowd, const wt_agent *agent, wits_vec3 from, wits_vec3 to)
{
    const wits_navmesh *mesh = wt_mesh_at(crowd, agent->type, from);
    const wits_filter *filter = wt_filter_of(crowd, agent);
    wt_place start, end;
    return mesh && wt_nav_nearest(mesh, from, 1, WITS_ALL_AREAS, false, &start) &&
           wt_nav_find_ground(mesh, to, filter->snap, WITS_ALL_AREAS, false, &end) &&
           wt_nav_reachable(mesh, &crowd->workers[0].scratch, start.poly, end.poly, filter->areas);
}

static float weighted_distance(wits_vec3 a, wits_vec3 b)
{
    return wt_flat_distance(a, b) + TRANSIT_CLIMB_WEIGHT * fabsf(a.y - b.y);
}

/// For a goal in another frame: the door by which to leave the agent's platform, or else to board the goal's.
/// False if none leads there.
static bool choose_door(wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_rider *rider = wt_rider_of(crowd, slot);
    uint32_t own = wt_agent_berth(crowd, slot), theirs = wt_berth_of(crowd->decks, rider->goal);
    bool alights = own != WT_NONE;
    rider->berth = alights ? own : theirs;
    rider->knows_exit = false;
    const wt_deck *deck = &crowd->decks->list.items[rider->berth];
    wits_vec3 aboard = alights ? agent->at : rider->goal,
              ashore = wt_world_point(crowd->decks, alights ? rider->goal : agent->at);
    float least = WT_FAR;
    for (uint32_t i = 0; i < deck->gangways.count; i++) {
        const wt_gangway *door = &deck->gangways.items[i];
        float cost = weighted_distance(door->ashore, ashore) + weighted_distance(door->aboard, aboard);
        cost += !alights && door->dock != deck->dock ? TRANSIT_ABSENCE : 0;
        if (door->door != i || door->type != agent->type || cost >= least)
            continue;
        bool leads = alights ? transit_leads(crowd, agent, aboard, door->aboard) &&
                                   (theirs != WT_NONE || transit_leads(crowd, agent, door->ashore, ashore))
                             : transit_leads(crowd, agent, ashore, door->ashore);
        least = leads ? cost : least;
        rider->door = leads ? door->ashore : rider->door;
    }
    return least < WT_FAR;
}

// Waiting

/// A little way back from a gangway, on the agent's side of it.
static wits_vec3 waiting_place(const wt_crowd *crowd, uint32_t slot, const wt_gangway *gangway)
{
    const wt_agent *agent = &crowd->agents[slot];
    const wits_navmesh *mesh = wt_mesh_of(crowd, agent);
    wt_vec2 back = wt_agent_berth(crowd, slot) == WT_NONE ? gangway->away : wt_scale2(gangway->outward, -1);
    float size = wt_agent_size(crowd->actors->bodies[slot].radius);
    wt_place place;
    wt_nav_move move;
    if (!mesh ||
        !wt_nav_nearest(mesh, wt_gangway_near_end(crowd, slot, gangway), 1, WITS_ALL_AREAS, false, &place))
        return agent->at;
    wt_nav_walk(mesh, place, wt_along2(wt_flat(place.at), back, TRANSIT_STAND_BACK * size),
                wt_filter_of(crowd, agent)->areas, &move);
    return move.end.at;
}

void wt_transit_await_door(wt_crowd *crowd, uint32_t slot, const wt_gangway *gangway)
{
    wt_rider_of(crowd, slot)->timer = 0;
    wt_transit_start_leg(crowd, slot, WT_TRANSIT_WAITING, waiting_place(crowd, slot, gangway));
}

wt_vec2 wt_transit_heading(const wt_crowd *crowd, uint32_t slot)
{
    wits_vec3 door =
        wt_point_in_frame(crowd->decks, wt_rider_of(crowd, slot)->door, wt_agent_berth(crowd, slot));
    return wt_flat(wt_sub3(door, crowd->agents[slot].at));
}

void wt_transit_call_platform(wt_crowd *crowd, uint32_t slot, const wt_gangway *door)
{
    const wt_platform *platform = &(*crowd->level)->platforms.items[wt_rider_of(crowd, slot)->berth];
    wt_emit(crowd->events, slot,
            (wits_event){.type = WITS_EVENT_PLATFORM_CALLED,
                         .at = door->ashore,
                         .target = platform->object,
                         .data = wt_platform_object(*crowd->level, platform)->def.user_data,
                         .kind = door->dock == WT_CHANCE_DOCK ? -1 : (int32_t)door->dock});
}

/// It goes as near as it can, and says so once.
static void strand_agent(wt_crowd *crowd, uint32_t slot)
{
    const wt_agent *agent = &crowd->agents[slot];
    wt_rider *rider = wt_rider_of(crowd, slot);
    bool news = agent->transit != WT_TRANSIT_STRANDED;
    rider->timer = 0;
    if (!news && wt_distance3(rider->goal, rider->chosen_for) < TRANSIT_NEW_GOAL)
        return;
    if (news)
        wt_emit(crowd->events, slot,
                (wits_event){
                    .type = WITS_EVENT_UNREACHABLE, .at = agent->at, .why = crowd->words[WT_WORD_CUT_OFF]});
    const wits_navmesh *mesh = wt_mesh_of(crowd, agent);
    wt_nav_scratch *scratch = &crowd->workers[0].scratch;
    wt_place nearest = wt_agent_place(agent);
    wt_nav_reach(mesh, scratch, agent->poly, wt_filter_of(crowd, agent)->areas);
    wt_nav_nearest_reached(
        mesh, scratch, wt_point_in_frame(crowd->decks, rider->goal, wt_agent_berth(crowd, slot)), &nearest);
    rider->chosen_for = rider->goal;
    wt_transit_start_leg(crowd, slot, WT_TRANSIT_STRANDED, nearest.at);
}

void wt_transit_decide(wt_crowd *crowd, uint32_t slot)
{
    wt_rider *rider = wt_rider_of(crowd, slot);
    if (crowd->agents[slot].transit == WT_TRANSIT_UNDECIDED) // its platform may have been baked again
        rider->goal = wt_anchor_point(crowd->decks, crowd->agents[slot].type, rider->goal, false);
    if (!wt_deck_is_ready(crowd->decks, wt_berth_of(crowd->decks, rider->goal)))
        return;
    if (wt_berth_of(crowd->decks, rider->goal) == wt_agent_berth(crowd, slot)) {
        wt_transit_start_leg(crowd, slot, WT_TRANSIT_NONE, rider->goal);
        return;
    }
    const wt_gangway *door = choose_door(crowd, slot) ? wt_door_ahead(crowd, slot) : NULL;
    if (!door) {
        strand_agent(crowd, slot);
        return;
    }
    rider->chosen_for = rider->goal;
    wt_transit_call_platform(crowd, slot, door);
    wt_transit_await_door(crowd, slot, door);
}

void wt_transit_take_ride(wt_crowd *crowd, uint32_t slot)
{
    wt_agent *agent = &crowd->agents[slot];
    const wits_navmesh *mesh = wt_agent_land(crowd, slot);
    if (!mesh || agent->corner_count < 2 || wt_agent_on_link(agent) || agent->path_version != mesh->version)
        return;
    const wt_route_corner *corner = agent->next_corner;
    uint32_t link = corner->offmesh < mesh->offmesh_links.count
                        ? mesh->offmesh_links.items[corner->offmesh].link
                        : WT_NONE;
    uint32_t berth = wt_pool_alive(&mesh->link_pool, link)
                         ? wt_ride_berth(crowd->decks, &mesh->links.items[link].def)
                         : WT_NONE;
    if (berth == WT_NONE)
        return;
    if (wt_agent_goes_home(agent)) { // no place to stand is worth a ride
        wt_agent_halt(crowd, slot, agent->outcome);
        return;
    }
    wt_rider *rider = wt_rider_of(crowd, slot);
    rider->goal = rider->chosen_for = wt_agent_final_goal(crowd, slot);
    rider->berth = berth;
    rider->door = corner[0].at;
    rider->exit = corner[1].at;
    rider->knows_exit = true;
    const wt_gangway *door = wt_door_ahead(crowd, slot);
    if (!door)
        return;
    wt_transit_call_platform(crowd, slot, door);
    wt_transit_await_door(crowd, slot, door);
}
