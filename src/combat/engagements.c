// Engagements: those who fight one target hand to hand share the places round it and the turns to strike.
//
// Fighters only say that they are engaged, and what they want. The list of them is kept sorted by target, and
// each group is dealt with on its own beat, after they have thought. An entry that is out of date lies there
// until then.
#include "combat/combat.h"

#include "base/sort.h"

#define ENGAGEMENT_LAPSES 0.6 // s after a fighter last said so
#define ENGAGEMENT_BEAT 0.1   // s
#define TURN_OFFER_TIME 0.35  // s for which a turn is kept for the one who was given it
// A turn lasts this many seconds beyond its blow, so that with two turns no three blows fall in half a
// second.
#define TURN_RECOVERY 0.55
// One who is being hit goes before those who have waited up to this many seconds longer.
#define TURN_OF_THE_ATTACKED 60

#define BIDING_SLOWDOWN 3.0f
#define BIDING_LONGEST_INTERVAL 0.3f // s: one who decides more seldom still looks by this

#define MOST_MERGED 512

#define PLACES_BEATS 3 // between sharing out the places
#define BEARINGS 16
#define RING_OF_REACH 0.8f // the ring's radius, as a fraction of the reach
#define RING_SPACING 0.2f  // m between bodies on it
#define RING_SNAP 0.3f     // m by which ground may lie off a place
// Those for whom the ring has no room wait this many bodies further out.
#define OUTER_RING_WIDTH 2.2f
// Each second that one has waited for a blow counts as being this many metres nearer, up to a limit.
#define METRES_PER_SECOND_WAITED 0.25f
#define LONGEST_WAIT_COUNTED 60.0f

// What fighters say

static bool engaged_with(const wt_fighter *fighter, uint32_t opponent)
{
    return (fighter->flags & WT_FIGHTER_ENGAGED) && fighter->opponent == opponent;
}

void wt_engage(wt_tick *tick)
{
    wt_fighter *fighter = wt_fighter_of(tick);
    fighter->engaged_time = wt_time_of(tick) + ENGAGEMENT_LAPSES * tick->slowdown;
    if (!engaged_with(fighter, (uint32_t)wt_me(tick)->target))
        wt_leave_note(tick, (wt_note){.kind = WT_NOTE_ENGAGE, .target = wt_me(tick)->target});
}

void wt_bide_time(wt_tick *tick)
{
    wt_fighter *fighter = wt_fighter_of(tick);
    const wt_character *me = wt_me(tick);
    bool bides = (fighter->flags & (WT_FIGHTER_WAITS_OUTSIDE | WT_FIGHTER_HIT)) == WT_FIGHTER_WAITS_OUTSIDE &&
                 (me->flags & WT_CHARACTER_IN_VIEW) && fighter->reach > 0 && !fighter->attacker &&
                 wt_distance3(wt_here(tick), wt_target_now(tick)) > fighter->reach;
    wt_set_fighter_flag(fighter, WT_FIGHTER_BIDES, bides);
    if (!bides)
        return;
    tick->slowdown *= BIDING_SLOWDOWN;
    float interval = wt_min((float)tick->mind->interval / 1000, BIDING_LONGEST_INTERVAL);
    wt_senses_absorb(wt_senses_of(tick), tick->slot, me->seen_time + interval * tick->slowdown);
}

bool wt_list_engaged(wt_combat *combat, uint32_t slot)
{
    return wt_array_push(combat->characters.context.env, &combat->engaged,
                         (uint64_t)combat->fighters[slot].opponent << 32 | slot);
}

bool wt_record_engagement(wt_combat *combat, const wt_note *note)
{
    wt_fighter *fighter = &combat->fighters[note->slot];
    if (!(fighter->flags & WT_FIGHTER_ENGAGED))
        fighter->waits_since = combat->characters.context.events->now;
    fighter->opponent = (uint32_t)note->target;
    bool listed = wt_list_engaged(combat, note->slot);
    wt_set_fighter_flag(fighter, WT_FIGHTER_ENGAGED, listed);
    return listed;
}

// An `enter` or an `exit` cannot wait for one.
bool wt_has_turn(const wt_tick *tick)
{
    return tick->passing || (wt_fighter_of(tick)->flags & (WT_FIGHTER_HAS_TURN | WT_FIGHTER_UNRIVALLED));
}

void wt_end_turn(wt_tick *tick)
{
    wt_fighter_of(tick)->waits_since = wt_time_of(tick);
    wt_fighter_of(tick)->turn_end = wt_time_of(tick) + TURN_RECOVERY;
}

// Turns

typedef struct engagement {
    wt_combat *combat;
    const uint64_t *members; // their slots, in the low halves
    uint32_t count;
    double now;
} engagement;

static wt_fighter *engaged_fighter(const engagement *group, uint32_t index)
{
    return &group->combat->fighters[(uint32_t)group->members[index]];
}

static uint32_t next_in_turn(const engagement *group)
{
    uint32_t next = WT_NONE;
    double earliest = DBL_MAX;
    for (uint32_t i = 0; i < group->count; i++) {
        const wt_fighter *fighter = engaged_fighter(group, i);
        double since =
            fighter->waits_since - (fighter->hit_time > fighter->waits_since ? TURN_OF_THE_ATTACKED : 0);
        if ((fighter->flags & (WT_FIGHTER_WANTS_TURN | WT_FIGHTER_HAS_TURN)) == WT_FIGHTER_WANTS_TURN &&
            since < earliest) {
            earliest = since;
            next = i;
        }
    }
    return next;
}

// The first member's setting holds for all.
static void share_turns(const engagement *group)
{
    wt_characters *characters = &group->combat->characters;
    uint32_t turns = wt_settings_of(characters, (uint32_t)group->members[0])->character.attack_turns,
             taken = 0;
    bool unrivalled = turns == 0 || group->count <= turns;
    for (uint32_t i = 0; i < group->count; i++) {
        wt_fighter *fighter = engaged_fighter(group, i);
        bool holds = fighter->attacker || group->now < fighter->turn_end;
        if (unrivalled &&
            (fighter->flags & (WT_FIGHTER_WANTS_TURN | WT_FIGHTER_UNRIVALLED)) == WT_FIGHTER_WANTS_TURN)
            wt_mind_wake(&characters->minds, (uint32_t)group->members[i]);
        wt_set_fighter_flag(fighter, WT_FIGHTER_UNRIVALLED, unrivalled);
        if (!holds)
            wt_set_fighter_flag(fighter, WT_FIGHTER_HAS_TURN, false);
        taken += holds;
    }
    for (uint32_t next; !unrivalled && taken < turns && (next = next_in_turn(group)) != WT_NONE; taken++) {
        engaged_fighter(group, next)->flags |= WT_FIGHTER_HAS_TURN;
        engaged_fighter(group, next)->turn_end = group->now + TURN_OFFER_TIME;
        wt_mind_wake(&characters->minds, (uint32_t)group->members[next]);
    }
}

// Places

typedef struct ring_plan {
    wits_vec3 center;
    float open[BEARINGS]; // the bearings at which there is room, in radians, rising
    uint32_t open_count;
    uint64_t members[BEARINGS]; // those who get a place: wt_key(priority or bearing, slot)
    uint32_t count, room;
} ring_plan;

static bool wants_place(const wt_combat *combat, uint32_t slot)
{
    const wt_character *character = &combat->characters.list[slot];
    float reach = combat->fighters[slot].reach;
    return reach > 0 &&
           (character->flags & (WT_CHARACTER_SEES | WT_CHARACTER_LEASHED)) == WT_CHARACTER_SEES &&
           wt_distance3(combat->characters.context.actors->positions[slot], character->target_at) <
               reach + WT_PLACES_WITHIN;
}

static float bearing_of(const wt_combat *combat, const ring_plan *plan, uint32_t slot)
{
    wits_vec3 offset = wt_sub3(combat->characters.context.actors->positions[slot], plan->center);
    return (float)wt_atan2(offset.z, offset.x);
}

// One fighter's body, reach and ground stand for all.
static void find_open_bearings(wt_combat *combat, uint32_t slot, ring_plan *plan)
{
    wt_characters *characters = &combat->characters;
    const wt_body *body = &characters->context.actors->bodies[slot];
    float reach = combat->fighters[slot].reach, radius = RING_OF_REACH * reach;
    wt_place here, place;
    uint32_t areas;
    const wt_crowd *crowd = *characters->context.crowd;
    const wits_navmesh *mesh = wt_agent_own_ground(crowd, slot, &here, &areas);
    for (uint32_t i = 0; mesh && i < BEARINGS; i++) {
        float bearing = ((float)i / BEARINGS * 2 - 1) * WT_PI;
        wits_vec3 point = wt_agent_own_point(
            crowd, slot, wt_along3(plan->center, wt_lift(wt_heading2(bearing), 0), radius));
        point.y = here.at.y;
        if (!wt_nav_nearest(mesh, point, body->height / 2, areas, false, &place) ||
            wt_flat_distance(place.at, point) >= RING_SNAP)
            continue;
        wits_vec3 at = wt_crowd_world_point(crowd, place.at);
        if (wt_distance3(at, plan->center) < reach &&
            !wt_swing_blocked(characters, slot, at, plan->center, body->height))
            plan->open[plan->open_count++] = bearing;
    }
    float around = 2 * WT_PI * radius / (2 * body->radius + RING_SPACING);
    uint32_t fit = (uint32_t)wt_clamp(around * (float)plan->open_count / BEARINGS, 1, BEARINGS);
    plan->room = wt_min_uint(fit, plan->open_count);
}

// The nearest get the places. Waiting counts too, so that those outside get their share of the fight.
static void pick_members(const engagement *group, ring_plan *plan)
{
    const wt_actors *actors = group->combat->characters.context.actors;
    for (uint32_t i = 0; i < group->count; i++) {
        uint32_t slot = (uint32_t)group->members[i];
        wt_fighter *fighter = engaged_fighter(group, i);
        if (!wants_place(group->combat, slot))
            continue;
        float outside = RING_OF_REACH * fighter->reach + OUTER_RING_WIDTH * 2 * actors->bodies[slot].radius;
        wt_vec2 away = wt_unit2(wt_flat(wt_sub3(actors->positions[slot], plan->center)));
        fighter->place = wt_scale2(away.x != 0 || away.z != 0 ? away : wt_v2(1, 0), outside);
        fighter->flags |= WT_FIGHTER_PLACED | WT_FIGHTER_WAITS_OUTSIDE;
        float waited = fighter->attacker
                           ? LONGEST_WAIT_COUNTED
                           : wt_min((float)(group->now - fighter->waits_since), LONGEST_WAIT_COUNTED);
        uint64_t key = wt_key(
            wt_distance3(actors->positions[slot], plan->center) - METRES_PER_SECOND_WAITED * waited, slot);
        if (plan->count == plan->room && key > plan->members[plan->count - 1])
            continue;
        uint32_t place = plan->count < plan->room ? plan->count++ : plan->count - 1;
        for (; place > 0 && plan->members[place - 1] > key; place--)
            plan->members[place] = plan->members[place - 1];
        plan->members[place] = key;
    }
}

// Evenly over the open bearings, but two or three do not stand more than a third of the circle apart.
static float place_bearing(const ring_plan *plan, uint32_t first, uint32_t index)
{
    WT_ASSERT(plan->count > 0 && plan->open_count > 0);
    uint32_t along = wt_min_uint(index * plan->open_count / plan->count, index * BEARINGS / 3);
    return plan->open[(first + along) % plan->open_count];
}

static float angle_apart(float a, float b)
{
    float apart = fabsf(a - b);
    return wt_min(apart, 2 * WT_PI - apart);
}

// They keep their order round the circle, so that no two have to cross, and the ring is turned to suit them.
static void assign_places(wt_combat *combat, ring_plan *plan)
{
    float bearings[BEARINGS], least = FLT_MAX;
    uint32_t best_first = 0, best_shift = 0;
    for (uint32_t i = 0; i < plan->count; i++)
        plan->members[i] =
            wt_key(bearing_of(combat, plan, (uint32_t)plan->members[i]), (uint32_t)plan->members[i]);
    wt_sort_keys(plan->members, plan->count);
    if (plan->open_count == 0)
        return;
    for (uint32_t i = 0; i < plan->count; i++)
        bearings[i] = bearing_of(combat, plan, (uint32_t)plan->members[i]);
    for (uint32_t option = 0; option < plan->open_count * plan->count; option++) {
        uint32_t first = option / plan->count, shift = option % plan->count;
        float travel = 0;
        for (uint32_t i = 0; i < plan->count && travel < least; i++)
            travel +=
                wt_square(angle_apart(bearings[(i + shift) % plan->count], place_bearing(plan, first, i)));
        if (travel < least) {
            least = travel;
            best_first = first;
            best_shift = shift;
        }
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        uint32_t slot = (uint32_t)plan->members[(i + best_shift) % plan->count];
        wt_fighter *fighter = &combat->fighters[slot];
        if (fighter->flags & WT_FIGHTER_BIDES)
            wt_mind_wake(&combat->characters.minds, slot);
        fighter->place =
            wt_scale2(wt_heading2(place_bearing(plan, best_first, i)), RING_OF_REACH * fighter->reach);
        wt_set_fighter_flag(fighter, WT_FIGHTER_WAITS_OUTSIDE, false);
    }
}

// One who is alone, or has no ground within reach, just goes for its target.
static void share_places(const engagement *group)
{
    uint32_t first = WT_NONE, wanting = 0;
    for (uint32_t i = group->count; i-- > 0;) {
        wt_set_fighter_flag(engaged_fighter(group, i), WT_FIGHTER_PLACED | WT_FIGHTER_WAITS_OUTSIDE, false);
        if (wants_place(group->combat, (uint32_t)group->members[i])) {
            first = (uint32_t)group->members[i];
            wanting++;
        }
    }
    if (wanting < 2)
        return;
    ring_plan plan = {.center = group->combat->characters.list[first].target_at};
    find_open_bearings(group->combat, first, &plan);
    if (plan.room == 0)
        return;
    for (uint32_t i = 0; wanting > plan.room && i < group->count; i++) // those who are still on their way too
        engaged_fighter(group, i)->flags |= WT_FIGHTER_WAITS_OUTSIDE;
    pick_members(group, &plan);
    assign_places(group->combat, &plan);
}

// The step

// Counts a group's beats. Each target has its own moments, so that the work is spread over the steps.
static int32_t beats_until(uint32_t opponent, double time, double beat)
{
    return wt_floor_int((time + (double)opponent * 0.618) / beat);
}

// Whether an entry of the list still holds. It ends an engagement that has lapsed.
static bool engagement_holds(wt_combat *combat, uint64_t key, double now)
{
    uint32_t slot = (uint32_t)key, opponent = (uint32_t)(key >> 32);
    wt_fighter *fighter = &combat->fighters[slot];
    wits_actor target = combat->characters.list[slot].target;
    if (!engaged_with(fighter, opponent))
        return false;
    if (target && (uint32_t)target == opponent && now < fighter->engaged_time)
        return true;
    wt_set_fighter_flag(fighter, WT_FIGHTER_ENGAGED | WT_FIGHTER_OF_ENGAGEMENT, false);
    return false;
}

// Few are added in a step, so only those are sorted, and then merged with the rest.
static void sort_engaged(wt_combat *combat)
{
    uint32_t ordered = combat->engaged_in_order, count = combat->engaged.count, added = count - ordered;
    uint64_t *keys = combat->engaged.items, late[MOST_MERGED];
    if (added > MOST_MERGED) {
        wt_sort_keys(keys, count);
    } else if (added > 0) {
        memcpy(late, keys + ordered, added * sizeof *late);
        wt_sort_keys(late, added);
        for (uint32_t end = count; added > 0;)
            keys[--end] =
                ordered > 0 && keys[ordered - 1] > late[added - 1] ? keys[--ordered] : late[--added];
    }
}

WT_INLINE void prefetch_member(const wt_combat *combat, uint32_t slot)
{
    wt_prefetch_bytes(&combat->fighters[slot], offsetof(wt_fighter, waits_since));
    WT_PREFETCH(&combat->characters.list[slot].target);
}

// Moves the entries from `first` to `end` down to `kept`, but for those that are over. Returns how many stay.
static uint32_t run_engagement(wt_combat *combat, uint32_t first, uint32_t end, uint32_t kept, float dt)
{
    uint64_t *keys = combat->engaged.items;
    uint32_t opponent = (uint32_t)(keys[first] >> 32);
    engagement group = {combat, keys + kept, 0, combat->characters.context.events->now};
    const wt_actors *actors = combat->characters.context.actors;
    double beat =
        ENGAGEMENT_BEAT * (opponent < wt_actors_span(actors) ? wt_actor_slowdown(actors, opponent) : 1);
    int32_t beats = beats_until(opponent, group.now, beat),
            before = beats_until(opponent, group.now - dt, beat);
    if (beats == before) {
        memmove(keys + kept, keys + first, (end - first) * sizeof *keys);
        return end - first;
    }
    for (uint32_t i = first; i < end; i++)
        prefetch_member(combat, (uint32_t)keys[i]);
    for (uint32_t i = first; i < end; i++) {
        bool twice = group.count > 0 && keys[i] == keys[kept + group.count - 1]; // it left, and came back
        if (!twice && engagement_holds(combat, keys[i], group.now))
            keys[kept + group.count++] = keys[i];
    }
    if (group.count > 0)
        share_turns(&group);
    if (group.count > 0 && beats / PLACES_BEATS != before / PLACES_BEATS)
        share_places(&group);
    return group.count;
}

void wt_run_engagements(wt_combat *combat, float dt)
{
    sort_engaged(combat);
    const uint64_t *keys = combat->engaged.items;
    uint32_t kept = 0;
    for (uint32_t first = 0, end; first < combat->engaged.count; first = end) {
        for (end = first + 1; end < combat->engaged.count && keys[end] >> 32 == keys[first] >> 32;)
            end++;
        kept += run_engagement(combat, first, end, kept, dt);
    }
    combat->engaged.count = combat->engaged_in_order = kept;
}
