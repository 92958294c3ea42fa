// Fighting hand to hand, as a character means it: closing in and striking. engagements.c shares out the
// places round a target and the turns to strike, and impacts.c lands the blows.
#include "combat/combat.h"

// The cosine of the widest angle at which it begins a blow.
#define STRIKE_ARC 0.7f
// It asks for its turn this many seconds before it is ready, so that it loses no time if one is free.
#define TURN_ASKED_AHEAD 0.15
// It is still in the fight for this many seconds after its target was last within reach.
#define MELEE_OUTLASTS 2.0
// It faces its target from this many metres outside its reach.
#define FACING_MARGIN 3.0f
#define PLACE_SLACK 0.45f  // m off its place at which it moves again
#define PLACE_WITHIN 0.15f // m
// To a place further round than this it goes by an outer circle, which is this many bodies wider.
#define CIRCLING_STEP (40 * WT_RADIANS)
#define CIRCLING_WIDTH 1.2f

static float full_reach(const wt_tick *tick, float reach)
{
    return reach * wt_senses_attack_scale(wt_senses_of(tick), tick->slot) + wt_extra_reach(tick);
}

static bool target_in_reach(const wt_tick *tick, float reach)
{
    wits_vec3 target = wt_target_now(tick);
    return (wt_me(tick)->flags & WT_CHARACTER_IN_VIEW) && wt_distance3(wt_here(tick), target) <= reach &&
           !wt_swing_blocked(wt_characters_of(tick), tick->slot, wt_here(tick), target,
                             wt_target_height(tick));
}

// True from the moment that its target is within reach, and for a while after: nothing flickers at the edge.
static float test_in_melee(wt_tick *tick, const wt_call *call)
{
    wt_fighter *fighter = wt_fighter_of(tick);
    if (!wt_me(tick)->target)
        return false;
    bool has_place = (fighter->flags & (WT_FIGHTER_PLACED | WT_FIGHTER_WAITS_OUTSIDE)) == WT_FIGHTER_PLACED;
    bool goes_on = (fighter->flags & WT_FIGHTER_IN_MELEE) &&
                   (fighter->attacker || (has_place && wt_escape_speed(tick) < WT_RUNNING_SPEED));
    if ((wt_me(tick)->flags & WT_CHARACTER_SEES) &&
        (goes_on || target_in_reach(tick, full_reach(tick, call->arguments[0].number)))) {
        fighter->reach_time = wt_time_of(tick);
        wt_set_fighter_flag(fighter, WT_FIGHTER_IN_MELEE, true);
        wt_set_fighter_flag(fighter, WT_FIGHTER_HELPLESS, false);
    } else if (wt_time_of(tick) > fighter->reach_time + MELEE_OUTLASTS) {
        wt_set_fighter_flag(fighter, WT_FIGHTER_IN_MELEE, false);
    }
    return (fighter->flags & WT_FIGHTER_IN_MELEE) != 0;
}

// Striking

enum {
    STRIKE_DAMAGE,
    STRIKE_REACH,
    STRIKE_EVERY,
    STRIKE_KNOCKBACK,
    STRIKE_WIND_UP,
    STRIKE_NAME,
};

static bool may_begin_strike(wt_tick *tick, const wt_call *call, float reach)
{
    wt_fighter *fighter = wt_fighter_of(tick);
    wits_vec3 target = wt_target_now(tick);
    wt_vec2 direction = wt_towards(tick, target);
    bool faces = wt_turn_to(tick, call->id, direction) ||
                 wt_dot2(direction, wt_actors_of(tick)->facings[tick->slot]) > STRIKE_ARC;
    bool in_reach = target_in_reach(tick, reach);
    if (in_reach)
        wt_keep_fighting(tick);
    bool could = in_reach && faces && !fighter->attacker &&
                 wt_time_of(tick) >= fighter->attack_time - TURN_ASKED_AHEAD &&
                 !wt_ally_in_line(tick, wt_muzzle(tick), wt_raise(target, WT_CHEST * wt_target_height(tick)));
    wt_set_fighter_flag(fighter, WT_FIGHTER_WANTS_TURN, could);
    return wt_moment_reached(tick, fighter->attack_time) && could && wt_has_turn(tick);
}

// Against one who stands, it plants its feet and commits to a direction, so that the blow can be dodged. One
// who is already on the move it keeps after, or nobody could ever hit a runner.
static void begin_strike(wt_tick *tick, const wt_call *call)
{
    wt_fighter *fighter = wt_fighter_of(tick);
    wt_begin_windup(tick, call->id, call->arguments[STRIKE_WIND_UP].number,
                    call->arguments[STRIKE_NAME].text);
    fighter->attack_time = wt_time_of(tick) + call->arguments[STRIKE_EVERY].number;
    fighter->swing = wt_towards(tick, wt_target_now(tick));
    wt_set_fighter_flag(fighter, WT_FIGHTER_PLANTED,
                        wt_length3(wt_me(tick)->target_velocity) < WT_RUNNING_SPEED);
    wt_set_fighter_flag(fighter, WT_FIGHTER_WANTS_TURN | WT_FIGHTER_HAS_TURN, false);
}

// A blow that has been wound up falls, hit or miss.
static wits_outcome run_strike(wt_tick *tick, const wt_call *call)
{
    wt_fighter *fighter = wt_fighter_of(tick);
    if (!wt_can_fight(tick))
        return WITS_OUTCOME_FAILURE;
    float reach = full_reach(tick, call->arguments[STRIKE_REACH].number);
    if (!(fighter->flags & WT_FIGHTER_BIDES))
        wt_think_within(tick, 0);
    wt_engage(tick);
    if (fighter->attacked != wt_me(tick)->target)
        wt_break_off_attack(tick, call, "it has another target");
    if (fighter->attacker != call->id) {
        if (!may_begin_strike(tick, call, reach))
            return WITS_OUTCOME_RUNNING;
        begin_strike(tick, call);
    }
    if (!(fighter->flags & WT_FIGHTER_PLANTED))
        fighter->swing = wt_towards(tick, wt_target_now(tick));
    wt_turn_to(tick, call->id, fighter->swing);
    wt_keep_fighting(tick);
    if (!wt_moment_reached(tick, fighter->windup_end))
        return WITS_OUTCOME_RUNNING;
    wt_end_turn(tick);
    wt_finish_attack(tick, (wt_note){.kind = WT_NOTE_STRIKE,
                                     .amount = call->arguments[STRIKE_DAMAGE].number,
                                     .at = wt_lift(fighter->swing, 0),
                                     .via = {reach, call->arguments[STRIKE_KNOCKBACK].number, 0},
                                     .name = call->arguments[STRIKE_NAME].text});
    return WITS_OUTCOME_SUCCESS;
}

static void end_strike(wt_tick *tick, const wt_call *call)
{
    wt_set_fighter_flag(wt_fighter_of(tick), WT_FIGHTER_WANTS_TURN | WT_FIGHTER_PLANTED, false);
    wt_end_attack(tick, call);
}

// Closing in

enum {
    CLOSE_REACH,
    CLOSE_SPEED,
    CLOSE_LEASH,
};

// False if it has no place, or no straight way there.
static bool take_place(wt_tick *tick, uint32_t id, float speed)
{
    const wt_fighter *fighter = wt_fighter_of(tick);
    if (!(fighter->flags & WT_FIGHTER_PLACED) || wt_escape_speed(tick) >= WT_RUNNING_SPEED)
        return false;
    wt_vec2 center = wt_flat(wt_target_now(tick)),
            bearing = wt_unit2(wt_sub2(wt_flat(wt_here(tick)), center));
    float left = wt_angle2(bearing, fighter->place);
    wt_vec2 offset = fighter->place;
    if (fabsf(left) > CIRCLING_STEP) {
        float width = CIRCLING_WIDTH * 2 * wt_actors_of(tick)->bodies[tick->slot].radius;
        offset = wt_scale2(wt_turn2(bearing, wt_heading2(left > 0 ? CIRCLING_STEP : -CIRCLING_STEP)),
                           wt_length2(offset) + width);
    }
    wits_vec3 goal;
    if (wt_distance2(wt_add2(center, offset), wt_flat(wt_here(tick))) <
        (wt_me(tick)->mover == id ? PLACE_WITHIN : PLACE_SLACK))
        wt_release_walking(tick, id);
    else if (wt_step_towards(tick, wt_add2(center, offset), &goal) ||
             wt_step_towards(tick, wt_add2(center, fighter->place), &goal))
        wt_walk_to(tick, id, goal, speed, PLACE_WITHIN);
    else
        return false;
    wt_keep_fighting(tick);
    return true;
}

static void note_what_bars_it(wt_tick *tick, float reach)
{
    const wt_character *me = wt_me(tick);
    wt_fighter *fighter = wt_fighter_of(tick);
    bool barred = (me->flags & (WT_CHARACTER_CUT_OFF | WT_CHARACTER_LEASHED)) && me->shortfall > reach;
    if (barred)
        fighter->out_of_reach = me->target;
    else if (fighter->out_of_reach == me->target && (fighter->flags & WT_FIGHTER_IN_MELEE))
        fighter->out_of_reach = 0;
    if (barred && wt_under_attack(tick) && !(fighter->flags & WT_FIGHTER_IN_MELEE))
        wt_declare_helpless(tick);
}

static wits_outcome run_close_in(wt_tick *tick, const wt_call *call)
{
    wt_fighter *fighter = wt_fighter_of(tick);
    if (!(wt_me(tick)->flags & WT_CHARACTER_KNOWS))
        return WITS_OUTCOME_FAILURE;
    float reach = full_reach(tick, call->arguments[CLOSE_REACH].number),
          speed = call->arguments[CLOSE_SPEED].number;
    float leash = call->arguments[CLOSE_LEASH].number,
          distance = wt_distance3(wt_here(tick), wt_target_now(tick));
    fighter->reach = wt_min(reach, WT_MAX_COORDINATE);
    if (wt_me(tick)->flags & WT_CHARACTER_SEES)
        wt_engage(tick);
    uint32_t own_pace = tick->sleep;
    if (distance < reach + WT_PLACES_WITHIN)
        wt_think_within(tick, 0);
    if (fighter->attacker && (fighter->flags & WT_FIGHTER_PLANTED)) {
        wt_release_walking(tick, call->id);
        return WITS_OUTCOME_RUNNING;
    }
    if (!take_place(tick, call->id, speed))
        wt_follow_target(tick, call, speed, reach, leash > 0 ? leash : WT_FAR_AWAY);
    if (distance < reach + FACING_MARGIN + (fighter->flags & WT_FIGHTER_PLACED ? WT_PLACES_WITHIN : 0))
        wt_face_target(tick, call->id, wt_target_now(tick));
    if (fighter->flags & WT_FIGHTER_BIDES)
        tick->sleep = own_pace;
    note_what_bars_it(tick, reach);
    return WITS_OUTCOME_RUNNING;
}

static void end_close_in(wt_tick *tick, const wt_call *call)
{
    wt_fighter_of(tick)->reach = 0;
    wt_release(tick, call->id);
}

#define REACH_PARAMETER WT_NUMBER_PARAMETER("reach", 2.5f, 0, 1000)

const wt_leaf wt_melee_leaves[] = {
    {"in_melee", .test = test_in_melee, .parameters = {REACH_PARAMETER}},
    {"strike", .run = run_strike, .end = end_strike, .flags = WT_LEAF_LASTS,
     .parameters = {WT_DAMAGE_PARAMETER, REACH_PARAMETER, WT_EVERY_PARAMETER,
                    WT_NUMBER_PARAMETER("knockback", 0, 0, 1000), WT_WIND_UP_PARAMETER,
                    WT_NAME_PARAMETER("attack", "")}},
    {"close_in", .run = run_close_in, .end = end_close_in, .flags = WT_LEAF_WALKS | WT_LEAF_LASTS,
     .parameters = {REACH_PARAMETER, WT_SPEED_PARAMETER, WT_LEASH_PARAMETER}},
    {0},
};
