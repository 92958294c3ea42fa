// Striking and shooting, as the character means them. What comes of them is in blows.c.
#include "behavior/acting.h"

// The cosine of the widest angle at which it strikes.
#define STRIKE_ARC 0.7f
// A clock that adds up floats is never quite on the beat.
#define ATTACK_EARLY 0.0005

static bool ready_to_attack(wt_tick *tick)
{
    double left = wt_me(tick)->ready - ATTACK_EARLY - wt_time_of(tick);
    if (left > 0)
        tick->sleep = wt_min_uint(tick->sleep, wt_milliseconds((float)left));
    return left <= 0;
}

static bool can_fight(const wt_tick *tick)
{
    return wt_me(tick)->target && !wt_actor_dead(wt_actors_of(tick), tick->slot);
}

static const char *attack_name(const wt_tick *tick, wt_argument name)
{
    return wt_program_text(tick->program, name.index);
}

enum {
    STRIKE_DAMAGE,
    STRIKE_REACH,
    STRIKE_EVERY,
    STRIKE_KNOCKBACK,
    STRIKE_WIND_UP,
    STRIKE_NAME,
};

// The words are whether it is winding up, and until when. A blow that has been wound up falls, hit or miss.
static wits_outcome act_strike(wt_tick *tick, const wt_act *act)
{
    wt_character *me = wt_me(tick);
    if (!can_fight(tick))
        return WITS_OUTCOME_FAILURE;
    wt_think_within(tick, 0);
    wits_vec3 target = wt_target_now(tick);
    wt_vec2 direction = wt_towards(tick, target);
    float reach =
        act->arguments[STRIKE_REACH].number * wt_senses_attack_scale(wt_senses_of(tick), tick->slot);
    bool faces = wt_turn_to(tick, act->id, direction) ||
                 wt_dot2(direction, wt_actors_of(tick)->facings[tick->slot]) > STRIKE_ARC;
    if (!act->words[0]) {
        if (!ready_to_attack(tick) || !faces || !(me->flags & WT_CHARACTER_IN_VIEW) ||
            wt_distance3(wt_here(tick), target) > reach)
            return WITS_OUTCOME_RUNNING;
        act->words[0] = true;
        act->words[1] = tick->now + wt_milliseconds(act->arguments[STRIKE_WIND_UP].number);
        me->ready = wt_time_of(tick) + act->arguments[STRIKE_EVERY].number;
    }
    if (!wt_time_reached(tick, act->words[1]))
        return WITS_OUTCOME_RUNNING;
    wt_leave_note(tick, (wt_note){.kind = WT_NOTE_STRIKE,
                                  .target = me->target,
                                  .amount = act->arguments[STRIKE_DAMAGE].number,
                                  .via = {reach, act->arguments[STRIKE_KNOCKBACK].number, 0},
                                  .name = attack_name(tick, act->arguments[STRIKE_NAME])});
    return WITS_OUTCOME_SUCCESS;
}

// Where a projectile of that speed would meet the chest of its target, or the head.
static wits_vec3 lead_target(const wt_tick *tick, float speed, bool high)
{
    const wt_character *me = wt_me(tick);
    float height = wt_target_height(tick);
    float lead = wt_character_traits(wt_cast_of(tick), tick->slot)->aim.lead;
    wits_vec3 mark = wt_raise(wt_target_now(tick), (high ? WT_HEAD : WT_CHEST) * height), point = mark;
    for (uint32_t round = 0; round < 3 && (me->flags & WT_CHARACTER_IN_VIEW); round++)
        point = wt_along3(mark, me->target_velocity,
                          lead * wt_min(wt_distance3(wt_muzzle(tick), point) / speed, 10));
    return point;
}

static float train_on_target(wt_tick *tick, uint32_t id, float speed)
{
    wt_character *me = wt_me(tick);
    bool in_view = me->flags & WT_CHARACTER_IN_VIEW;
    float lock_on = wt_character_traits(wt_cast_of(tick), tick->slot)->aim.lock_on;
    if (in_view)
        me->lock = wt_min(me->lock + wt_cast_of(tick)->dt, lock_on);
    return wt_aim_at(tick, id, lead_target(tick, speed, me->flags & WT_CHARACTER_AIMS_HIGH),
                     in_view ? me->target_velocity : wt_v3(0, 0, 0));
}

static wits_outcome act_aim(wt_tick *tick, const wt_act *act)
{
    if (!can_fight(tick))
        return WITS_OUTCOME_FAILURE;
    train_on_target(tick, act->id, act->arguments[0].number);
    return WITS_OUTCOME_RUNNING;
}

static wits_outcome act_rest_aim(wt_tick *tick, const wt_act *act)
{
    wits_vec3 ahead = wt_add3(wt_muzzle(tick), wt_lift(wt_scale2(wt_me(tick)->post_facing, 100), 0));
    wits_vec3 velocity = wt_actors_of(tick)->velocities[tick->slot];
    return wt_aim_at(tick, act->id, ahead, velocity) < 0.5f ? WITS_OUTCOME_SUCCESS : WITS_OUTCOME_RUNNING;
}

// At the target as it stands: one who leads a runner past a corner still means the chest.
static bool shot_is_blocked(const wt_tick *tick, bool high)
{
    wits_ray shot = {wt_muzzle(tick), lead_target(tick, FLT_MAX, high), WITS_HIT_ALL};
    return wt_wall_blocks(wt_cast_of(tick), WITS_SENSE_TOUCH, shot);
}

// Asked only as it is about to fire, to spare rays. Returns whether it must hold its fire to aim higher.
static bool raises_its_aim(wt_tick *tick)
{
    bool was_high = wt_me(tick)->flags & WT_CHARACTER_AIMS_HIGH;
    bool high = shot_is_blocked(tick, false) && !shot_is_blocked(tick, true);
    wt_set_flag(wt_me(tick), WT_CHARACTER_AIMS_HIGH, high);
    return high && !was_high;
}

enum {
    SHOOT_DAMAGE,
    SHOOT_EVERY,
    SHOOT_WITHIN,
    SHOOT_SPEED,
    SHOOT_RANGE,
    SHOOT_LOUDNESS,
    SHOOT_SHOTS,
    SHOOT_NAME,
};

static wits_outcome act_shoot(wt_tick *tick, const wt_act *act)
{
    wt_character *me = wt_me(tick);
    if (!can_fight(tick))
        return WITS_OUTCOME_FAILURE;
    float speed = act->arguments[SHOOT_SPEED].number, off = train_on_target(tick, act->id, speed);
    float range = act->arguments[SHOOT_RANGE].number * wt_senses_attack_scale(wt_senses_of(tick), tick->slot);
    if (!ready_to_attack(tick) || off > act->arguments[SHOOT_WITHIN].number ||
        !(me->flags & WT_CHARACTER_IN_VIEW) ||
        me->lock < wt_character_traits(wt_cast_of(tick), tick->slot)->aim.lock_on ||
        wt_distance3(wt_here(tick), me->target_at) > range || raises_its_aim(tick))
        return WITS_OUTCOME_RUNNING;
    me->ready = wt_time_of(tick) + act->arguments[SHOOT_EVERY].number;
    wt_leave_note(tick, (wt_note){.kind = WT_NOTE_SHOT,
                                  .index = (uint32_t)wt_floor_int(range) + 2,
                                  .target = me->target,
                                  .amount = act->arguments[SHOOT_DAMAGE].number,
                                  .at = wt_muzzle(tick),
                                  .via = wt_scale3(wt_shot_direction(tick), speed),
                                  .name = attack_name(tick, act->arguments[SHOOT_NAME])});
    if (act->arguments[SHOOT_LOUDNESS].number > 0)
        wt_senses_noise(wt_senses_of(tick), tick->worker, tick->slot, WITS_SOUND_GUNSHOT,
                        act->arguments[SHOOT_LOUDNESS].number);
    return ++act->words[0] == (uint32_t)act->arguments[SHOOT_SHOTS].number ? WITS_OUTCOME_SUCCESS
                                                                           : WITS_OUTCOME_RUNNING;
}

#define DAMAGE_PARAMETER WT_NUMBER_PARAMETER("damage", 10, 0, 1e9f)
#define EVERY_PARAMETER WT_NUMBER_PARAMETER("every", 2, 0, WITS_MAX_WAIT)
#define FLIGHT_PARAMETER WT_NUMBER_PARAMETER("speed", 30, 0.1f, 10000)

const wt_verb wt_fighting_verbs[] = {
    {"strike",
     act_strike,
     wt_release,
     2,
     {DAMAGE_PARAMETER,
      WT_NUMBER_PARAMETER("reach", 2.5f, 0, 1000),
      EVERY_PARAMETER,
      WT_NUMBER_PARAMETER("knockback", 0, 0, 1000),
      WT_NUMBER_PARAMETER("wind_up", 0, 0, WITS_MAX_WAIT),
      {"attack", WT_PARAMETER_NAME, 0, 0, 0, NULL}}},
    {"shoot",
     act_shoot,
     wt_release,
     1,
     {DAMAGE_PARAMETER,
      EVERY_PARAMETER,
      WT_NUMBER_PARAMETER("within", 2, 0, 180),
      FLIGHT_PARAMETER,
      WT_NUMBER_PARAMETER("range", 100, 0, 10000),
      WT_NUMBER_PARAMETER("loudness", 1, 0, 100),
      WT_NUMBER_PARAMETER("shots", 0, 0, 1e6f),
      {"attack", WT_PARAMETER_NAME, 0, 0, 0, NULL}}},
    {"aim", act_aim, wt_release, 0, {FLIGHT_PARAMETER}},
    {"rest_aim", act_rest_aim, wt_release, 0, {{0}}},
    {0},
};
