// Actions that move nothing but the character's own head and mind, and those that heal.
#include "behavior/acting.h"

// A sound from elsewhere does not draw it off a lead that is fresher than this, in seconds.
#define LEAD_STAYS_HOT 2

static wits_outcome act_heed(wt_tick *tick, const wt_act *act)
{
    wt_character *me = wt_me(tick);
    const wits_percept *sound = wt_unheeded_sound(tick, WITS_SOUND_EXPLOSION);
    sound = sound ? sound : wt_unheeded_sound(tick, WT_NONE);
    bool hot = me->target && wt_time_of(tick) < me->news + LEAD_STAYS_HOT;
    (void)act;
    if (sound && (!hot || (sound->target == me->target && sound->time >= me->news))) {
        if (!hot) {
            me->target = 0;
            me->target_velocity = wt_v3(0, 0, 0);
        }
        me->target_at = sound->at;
        me->news = me->news > sound->time ? me->news : sound->time;
        me->volume = sound->amount;
        me->sound_kind = (uint16_t)sound->kind;
        wt_set_flag(me, WT_CHARACTER_KNOWS, true);
    }
    me->settled = me->settled > me->news ? me->settled : me->news;
    wt_senses_handle(wt_senses_of(tick), tick->slot, WITS_SENSE_HEARING);
    return me->flags & WT_CHARACTER_KNOWS ? WITS_OUTCOME_SUCCESS : WITS_OUTCOME_FAILURE;
}

static wits_outcome act_give_up(wt_tick *tick, const wt_act *act)
{
    (void)act;
    if (!(wt_me(tick)->flags & WT_CHARACTER_IN_VIEW))
        wt_drop_target(tick);
    wt_senses_handle(wt_senses_of(tick), tick->slot, WITS_SENSE_HEARING);
    return WITS_OUTCOME_SUCCESS;
}

static wits_outcome act_alert(wt_tick *tick, const wt_act *act)
{
    if (!wt_me(tick)->target)
        return WITS_OUTCOME_FAILURE;
    wt_senses_tell(wt_senses_of(tick), tick->worker, tick->slot, wt_me(tick)->target,
                   act->arguments[0].number);
    return WITS_OUTCOME_SUCCESS;
}

static wits_outcome act_noise(wt_tick *tick, const wt_act *act)
{
    wt_senses_noise(wt_senses_of(tick), tick->worker, tick->slot, (wits_sound_kind)act->arguments[0].index,
                    act->arguments[1].number);
    return WITS_OUTCOME_SUCCESS;
}

static wits_outcome act_feel(wt_tick *tick, const wt_act *act)
{
    wits_mood mood = wt_senses_mood(wt_senses_of(tick), tick->slot);
    mood.anger = wt_clamp(mood.anger + act->arguments[0].number, 0, 1);
    mood.fear = wt_clamp(mood.fear + act->arguments[1].number, 0, 1);
    wt_senses_set_mood(wt_senses_of(tick), tick->slot, mood);
    return WITS_OUTCOME_SUCCESS;
}

static wits_outcome act_set_home(wt_tick *tick, const wt_act *act)
{
    wits_vec3 point;
    if (!wt_locate(tick, act->arguments[0].index, &point))
        return WITS_OUTCOME_FAILURE;
    wt_me(tick)->home = wt_me(tick)->post = point;
    return WITS_OUTCOME_SUCCESS;
}

static wits_outcome act_face(wt_tick *tick, const wt_act *act)
{
    wits_vec3 point;
    if (!wt_locate(tick, act->arguments[0].index, &point))
        return WITS_OUTCOME_FAILURE;
    return wt_turn_to(tick, act->id, wt_towards(tick, point)) ? WITS_OUTCOME_SUCCESS : WITS_OUTCOME_RUNNING;
}

static wits_outcome act_watch(wt_tick *tick, const wt_act *act)
{
    wits_vec3 point;
    if (wt_locate(tick, act->arguments[0].index, &point))
        wt_turn_to(tick, act->id, wt_towards(tick, point));
    return WITS_OUTCOME_RUNNING;
}

static wits_outcome act_look_around(wt_tick *tick, const wt_act *act)
{
    if (act->fresh) {
        act->words[0] = tick->now;
        act->words[1] = wt_pack_heading(wt_actors_of(tick)->facings[tick->slot]);
    }
    wt_sweep_gaze(tick, act->id, wt_unpack_heading(act->words[1]), act->arguments[0].number,
                  wt_seconds_since(tick, act->words[0]));
    return WITS_OUTCOME_RUNNING;
}

static wits_outcome act_recover(wt_tick *tick, const wt_act *act)
{
    wt_leave_note(tick, (wt_note){.kind = WT_NOTE_HEAL,
                                  .target = wt_actor_handle(wt_actors_of(tick), tick->slot),
                                  .amount = act->arguments[0].number});
    return WITS_OUTCOME_SUCCESS;
}

static wits_outcome act_heal_ally(wt_tick *tick, const wt_act *act)
{
    const wits_percept *ally = wt_chosen_ally(tick);
    wits_actor patient = ally ? ally->target : 0;
    if (!ally || wt_distance3(ally->at, wt_here(tick)) > act->arguments[1].number ||
        wt_actor_dead(wt_actors_of(tick), tick->slot) || wt_reach_blocked(tick, ally->at))
        return WITS_OUTCOME_FAILURE;
    wt_leave_note(tick,
                  (wt_note){.kind = WT_NOTE_HEAL, .target = patient, .amount = act->arguments[0].number});
    return WITS_OUTCOME_SUCCESS;
}

const wt_verb wt_minding_verbs[] = {
    {"heed", act_heed, NULL, 0, {{0}}},
    {"give_up", act_give_up, NULL, 0, {{0}}},
    {"alert", act_alert, NULL, 0, {WT_NUMBER_PARAMETER("range", 15, 0, 10000)}},
    {"noise",
     act_noise,
     NULL,
     0,
     {{"kind", WT_PARAMETER_CHOICE, WITS_SOUND_VOICE, 0, 0, WT_SOUND_KIND_NAMES},
      WT_NUMBER_PARAMETER("loudness", 1, 0, 100)}},
    {"feel",
     act_feel,
     NULL,
     0,
     {WT_NUMBER_PARAMETER("anger", 0, -1, 1), WT_NUMBER_PARAMETER("fear", 0, -1, 1)}},
    {"set_home", act_set_home, NULL, 0, {WT_PLACE_PARAMETER("at", WT_PLACE_SELF)}},
    {"face", act_face, wt_release, 0, {WT_PLACE_PARAMETER("at", WT_PLACE_TARGET)}},
    {"watch", act_watch, wt_release, 0, {WT_PLACE_PARAMETER("at", WT_PLACE_TARGET)}},
    {"look_around", act_look_around, wt_release, 2, {WT_NUMBER_PARAMETER("angle", 60, 0, 180)}},
    {"recover", act_recover, NULL, 0, {WT_NUMBER_PARAMETER("amount", 1e9f, 0, 1e9f)}},
    {"heal_ally",
     act_heal_ally,
     NULL,
     0,
     {WT_NUMBER_PARAMETER("amount", 10, 0, 1e9f), WT_NUMBER_PARAMETER("reach", 3, 0, 10000)}},
    {0},
};
