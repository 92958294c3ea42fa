// The step in which agents steer, avoid and move.
#include "crowd/walker.h"

#define MOVE_GRAIN 128
#define MOVE_PREFETCH 6
/// A longer step is cut into pieces, since avoidance sees only so far.
#define MOVE_LONGEST_STEP 0.1001f
#define MOVE_CHECK_INTERVAL 0.5f // or so: each agent's differs, or all would check in one step

typedef struct crowd_move {
    wt_crowd *crowd;
    float dt;
} crowd_move;

/// The cosine and sine of an angle of up to a half turn, to a part in a million, and far cheaper than
/// wt_heading2.
static wt_vec2 small_turn(float angle)
{
    float quarter = angle / 4, squared = quarter * quarter;
    wt_vec2 turn = {1 - squared / 2 * (1 - squared / 12 * (1 - squared / 30)),
                    quarter * (1 - squared / 6 * (1 - squared / 20 * (1 - squared / 42)))};
    turn = wt_turn2(turn, turn);
    return wt_turn2(turn, turn);
}

static void turn_walker(const wt_walker *walker, wt_vec2 way)
{
    const wt_agent *agent = walker->agent;
    wt_vec2 *facing = &walker->crowd->actors->facings[walker->slot];
    if (agent->face.x != 0 || agent->face.z != 0)
        way = agent->face;
    else if (wt_dot2(way, way) > 1e-4f)
        way = wt_unit2(way);
    else
        return;
    wt_vec2 most = small_turn(wt_min(agent->angular_speed * WT_RADIANS * walker->dt, WT_PI));
    if (wt_dot2(*facing, way) >= most.x && agent->angular_speed > 0) {
        *facing = way;
        return;
    }
    most.z = wt_cross2(*facing, way) < 0 ? -most.z : most.z;
    *facing = wt_unit2(wt_turn2(*facing, most));
}

static void walk_on_ground(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    bool minds = agent->avoidance != WITS_AVOIDANCE_NONE;
    bool gives_way = walker->crowd->presences[walker->slot].bearing != WT_BEARING_FIXED;
    if (minds)
        wt_walker_look(walker);

    agent->desired = wt_v2(0, 0);
    if (agent->flags & WT_AGENT_STOPPED)
        agent->flags &= ~(uint32_t)WT_AGENT_WAITING;
    else if (agent->activity == WITS_AGENT_STEERING)
        wt_walker_steer(walker);
    else
        wt_walker_follow(walker);
    walker->rank += (float)(agent->priority * WT_RANKS);
    if (agent->flock && !(agent->flags & WT_AGENT_WAITING))
        wt_walker_flock(walker);
    agent->relays = 0;
    if (gives_way && (walker->neighbor_count > 0 || walker->crowd->first_notes[walker->slot])) {
        wt_walker_skirt_hazards(walker);
        wt_walker_yield(walker);
    }
    agent->wanted = walker->wanted;
    agent->rank = walker->rank;
    if (walker->rank < (float)(agent->priority * WT_RANKS + WT_RANK_RETURNING))
        agent->returns = 0;
    if (walker->yielding && (walker->checks || agent->calm > 0.3f) && agent->activity != WITS_AGENT_WALKING)
        wt_walker_mind_lane(walker);
    agent->calm = walker->yielding ? 0 : wt_min(agent->calm + walker->dt, WT_CALM);

    if (!wt_walker_dash(walker))
        wt_walker_advance(walker);
    if (!(agent->flags & WT_AGENT_STOPPED))
        wt_walker_progress(walker);
}

/// Returns whether it is moving.
static bool take_turn(wt_walker *walker)
{
    wt_agent *agent = walker->agent;
    wt_actors *actors = walker->crowd->actors;
    wits_vec3 *position = &actors->positions[walker->slot];
    wits_vec3 before = *position, ground_before = agent->at;
    wt_vec2 way = wt_v2(0, 0);
    bool placed = agent->flags & WT_AGENT_MOVES_ACTOR;
    bool by_itself = !(agent->flags & WT_AGENT_CROSSING) && agent->shove.x == 0 && agent->shove.z == 0;
    if (agent->flags & WT_AGENT_CROSSING) {
        way = wt_flat(wt_sub3(agent->at, agent->takeoff));
        placed = agent->flags & WT_AGENT_JUMPS;
        wt_walker_cross(walker);
    } else if (walker->mesh) {
        walk_on_ground(walker);
        // One that is shuffled about, or shuffles back, keeps its facing.
        bool shuffles =
            (agent->flags & WT_AGENT_RETURNING) && agent->remaining < agent->slack + 4 * walker->size;
        if (!shuffles && (agent->desired.x != 0 || agent->desired.z != 0))
            way = agent->flags & WT_AGENT_WAITING ? agent->desired
                                                  : wt_along2(agent->velocity, agent->desired, 0.3f);
        before = wt_raise(ground_before, agent->base_offset);
        if (placed)
            *position = wt_raise(agent->at, agent->base_offset);
    } else {
        agent->velocity = agent->wanted = agent->desired = agent->shove = wt_v2(0, 0);
        placed = false;
    }
    if (placed) {
        wits_vec3 velocity = wt_scale3(wt_sub3(*position, before), 1 / walker->dt);
        // Far from the origin, its own figure is much finer than a difference of positions.
        actors->velocities[walker->slot] = by_itself ? wt_lift(agent->velocity, velocity.y) : velocity;
    }
    if (agent->flags & WT_AGENT_TURNS_ACTOR)
        turn_walker(walker, way);
    return wt_dot2(agent->velocity, agent->velocity) > 0.01f;
}

/// Agents go in the order of the grid, so the ground and the neighbours are in the cache. Their own records
/// are then scattered, and are sent for ahead. GCC drops a call that only prefetches, unless it is inlined.
WT_INLINE void prefetch_agents(const wt_crowd *crowd, uint32_t place)
{
    uint32_t slot = crowd->grid.ids[place + MOVE_PREFETCH];
    for (size_t offset = 0; offset < sizeof(wt_agent) + 56; offset += 64)
        WT_PREFETCH((const char *)&crowd->agents[slot] + wt_min_uint((uint32_t)offset, sizeof(wt_agent) - 1));
    WT_PREFETCH(&crowd->actors->positions[slot]);
    WT_PREFETCH(&crowd->actors->velocities[slot]);
    WT_PREFETCH(&crowd->actors->facings[slot]);
    WT_PREFETCH(&crowd->first_notes[slot]);
    WT_PREFETCH(&crowd->presences[slot]);
    const wt_agent *nearer = &crowd->agents[crowd->grid.ids[place + MOVE_PREFETCH / 2]];
    if (nearer->corner_count > 0) {
        WT_PREFETCH(wt_corners_of(crowd, nearer));
        WT_PREFETCH(&wt_corners_of(crowd, nearer)->way + 4);
    }
}

static void move_agents(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    const crowd_move *move = job;
    wt_crowd *crowd = move->crowd;
    wt_walker walker = {.crowd = crowd, .worker = worker, .dt = move->dt};
    uint32_t moving = 0;
    for (uint32_t place = begin; place < end; place++) {
        if (place + MOVE_PREFETCH < end)
            prefetch_agents(crowd, place);
        uint32_t slot = crowd->grid.ids[place];
        wt_agent *agent = &crowd->agents[slot];
        if (!(agent->flags & WT_AGENT_EXISTS))
            continue;
        walker.agent = agent;
        walker.slot = slot;
        agent->check_in -= move->dt;
        walker.mesh = wt_agent_land(crowd, slot);
        walker.place = place;
        walker.areas = wt_filter_of(crowd, agent)->areas;
        walker.enemies = crowd->actors->hostile[crowd->presences[slot].team];
        walker.radius = crowd->presences[slot].radius;
        walker.height = crowd->presences[slot].height;
        walker.size = wt_agent_size(walker.radius);
        walker.wanted = walker.alarm = wt_v2(0, 0);
        walker.rank = WT_RANK_STANDING;
        walker.yielding = walker.obstructed = false;
        walker.neighbor_count = 0;
        walker.leeway = walker.most_speed = WT_FAR;
        walker.holder = WT_NONE;
        walker.checks = agent->check_in <= 0;
        if (walker.checks)
            agent->check_in = MOVE_CHECK_INTERVAL * (0.8f + 0.4f * agent->manner);
        moving += take_turn(&walker);
    }
    crowd->workers[worker].moving += moving;
}

bool wt_crowd_move(wt_crowd *crowd, float dt, wits_world_stats *stats)
{
    if (crowd->capacity == 0)
        return true;
    int32_t pieces = wt_floor_int(dt / MOVE_LONGEST_STEP) + 1;
    // Much shorter, and speeds found by dividing by it would overflow.
    crowd_move move = {crowd, wt_max(dt / (float)pieces, 1e-6f)};
    bool sound = true;
    for (int32_t piece = 0; piece < pieces; piece++) {
        wt_crowd_survey(crowd);
        sound &= wt_crowd_keep_gates(crowd, move.dt);
        sound &= wt_crowd_keep_refuges(crowd, move.dt);
        wt_crowd_keep_links(crowd, move.dt);
        sound &= wt_crowd_note_hazards(crowd);
        for (uint32_t i = 0; i < crowd->env->workers; i++)
            crowd->workers[i].moving = 0;
        wt_parallel_for(crowd->env, crowd->grid.count, MOVE_GRAIN, move_agents, &move);
        wt_events_gather(crowd->events);
        for (uint32_t type = 0; type < WITS_MAX_AGENT_TYPES && crowd->meshes[type]; type++)
            crowd->versions[type] = crowd->meshes[type]->version;
    }
    for (uint32_t i = 0; i < crowd->env->workers; i++) {
        stats->agents_moving += crowd->workers[i].moving;
        sound &= !crowd->workers[i].scratch.failed;
        crowd->workers[i].scratch.failed = false;
    }
    return sound;
}
