// What a character makes of its senses: its target, and the conditions and places that behaviours name.
#include "behavior/acting.h"

// A rival target must be nearer, and this much more threatening, to take the place of the present one.
#define TARGET_LOYALTY 0.2f
// An enemy that comes back after this many seconds out of sight is worth a new alert.
#define ALERT_AGAIN_AFTER 10
// An enemy that is soon back in sight is given up only after this many seconds the next time, or one at the
// edge of view would have it flicker between fighting and searching.
#define ELUSIVE_TIME 2.5
// Percepts come some ten times a second. In between, a target in view is taken to keep its course.
#define MOST_EXTRAPOLATION 0.25f
#define SOUND_STAYS_FRESH 10
#define TOUCH_STAYS_FRESH 0.5

void wt_drop_target(wt_tick *tick)
{
    wt_character *me = wt_me(tick);
    me->target = 0;
    me->settled = wt_time_of(tick);
    wt_set_flag(me, WT_CHARACTER_KNOWS | WT_CHARACTER_SEES | WT_CHARACTER_IN_VIEW, false);
}

static void learn_of_target(wt_character *me, wits_actor target, wits_vec3 at, wits_vec3 velocity,
                            double time)
{
    if (target != me->target)
        me->lock = 0;
    me->target = target;
    me->target_at = at;
    me->target_velocity = velocity;
    me->news = time;
    me->volume = 0;
    wt_set_flag(me, WT_CHARACTER_KNOWS, true);
}

static const wits_percept *choose_target(const wt_tick *tick, const wt_senses *senses)
{
    const wt_character *me = wt_me(tick);
    const wits_percept *best = wt_senses_threat(senses, tick->slot);
    if (!best)
        return wt_senses_polled_enemy(senses, tick->slot);
    if (best->target == me->target || !(me->flags & WT_CHARACTER_SEES))
        return best;
    const wits_percept *present = wt_senses_sighting(senses, tick->slot, me->target);
    bool kept = present && wt_actors_hostile(wt_actors_of(tick), tick->slot, (uint32_t)me->target) &&
                !wt_actor_dead(wt_actors_of(tick), (uint32_t)me->target) &&
                (present->amount + TARGET_LOYALTY > best->amount ||
                 wt_distance3(present->at, wt_here(tick)) < wt_distance3(best->at, wt_here(tick)) + 1);
    return kept ? present : best;
}

static void watch_target(wt_tick *tick, const wits_percept *percept)
{
    wt_character *me = wt_me(tick);
    if (!(me->flags & WT_CHARACTER_SEES)) {
        wt_set_flag(me, WT_CHARACTER_WARY, percept->time < me->seen + 2 * ELUSIVE_TIME);
        bool hunting = percept->time < me->news + 2 * ELUSIVE_TIME;
        me->patience = tick->now + (hunting ? wt_milliseconds(ELUSIVE_TIME) : 0);
    }
    if (!(me->flags & WT_CHARACTER_SEES) &&
        (percept->target != me->target || percept->time > me->seen + ALERT_AGAIN_AFTER)) {
        float range = wt_character_traits(wt_cast_of(tick), tick->slot)->character.alert_range;
        if (range > 0 && percept->sense == WITS_SENSE_SIGHT)
            wt_senses_tell(wt_senses_of(tick), tick->worker, tick->slot, percept->target, range);
    }
    learn_of_target(me, percept->target, percept->at, percept->velocity, percept->time);
    me->seen = percept->time;
    me->settled = me->settled > percept->time ? me->settled : percept->time;
    wt_set_flag(me, WT_CHARACTER_SEES, true);
    wt_set_flag(me, WT_CHARACTER_IN_VIEW, percept->flags & WITS_PERCEPT_PRESENT);
}

void wt_take_stock(wt_tick *tick)
{
    wt_character *me = wt_me(tick);
    const wt_senses *senses = wt_senses_of(tick);
    wt_set_flag(me, WT_CHARACTER_HIT, me->flags & WT_CHARACTER_STRUCK);
    wt_set_flag(me, WT_CHARACTER_STRUCK, false);
    if (me->flags & WT_CHARACTER_IN_VIEW) { // so it has seen its target fall
        uint32_t other = wt_actors_find(wt_actors_of(tick), me->target);
        if (other == WT_NONE || wt_actor_dead(wt_actors_of(tick), other))
            wt_drop_target(tick);
    }
    bool aware = wt_senses_aware(senses, tick->slot) && !wt_actor_dead(wt_actors_of(tick), tick->slot);
    if (aware || me->ally)
        wt_choose_ally(tick);
    const wits_percept *percept = aware ? choose_target(tick, senses) : NULL;
    if (percept) {
        watch_target(tick, percept);
        return;
    }
    wt_set_flag(me, WT_CHARACTER_IN_VIEW, false);
    bool wary = (me->flags & WT_CHARACTER_WARY) && wt_time_of(tick) < me->seen + ELUSIVE_TIME;
    bool patient = me->patience - tick->now - 1 < wt_milliseconds(ELUSIVE_TIME);
    if (aware && (me->flags & WT_CHARACTER_SEES) && (wary || patient))
        return;
    wt_set_flag(me, WT_CHARACTER_SEES | WT_CHARACTER_WARY, false);
    me->lock = 0;
    const wits_memory *memory =
        aware ? wt_senses_latest_enemy(senses, tick->slot, me->news > me->settled ? me->news : me->settled)
              : NULL;
    if (memory)
        learn_of_target(me, memory->target, memory->at, memory->velocity, memory->time);
}

wits_vec3 wt_target_now(const wt_tick *tick)
{
    const wt_character *me = wt_me(tick);
    float age = wt_clamp((float)(wt_time_of(tick) - me->news), 0, MOST_EXTRAPOLATION);
    return me->flags & WT_CHARACTER_IN_VIEW ? wt_along3(me->target_at, me->target_velocity, age)
                                            : me->target_at;
}

float wt_target_height(const wt_tick *tick)
{
    const wt_character *me = wt_me(tick);
    const wt_actors *actors = wt_actors_of(tick);
    uint32_t other = me->flags & WT_CHARACTER_IN_VIEW ? wt_actors_find(actors, me->target) : WT_NONE;
    return actors->bodies[other != WT_NONE ? other : tick->slot].height;
}

const wits_percept *wt_wanted_item(const wt_tick *tick, float least)
{
    const wits_percept *item = wt_senses_best_item(wt_senses_of(tick), tick->slot, 0, least);
    return item && wt_time_of(tick) >= wt_me(tick)->shunned ? item : NULL;
}

const wits_percept *wt_unheeded_sound(const wt_tick *tick, uint32_t kind)
{
    const wits_percept *sound = wt_senses_new_sound(wt_senses_of(tick), tick->slot);
    if (!sound || kind == WT_NONE || sound->kind == (int32_t)kind)
        return sound;
    sound = wt_senses_last_sound(wt_senses_of(tick), tick->slot, (wits_sound_kind)kind);
    bool fresh =
        sound && !(sound->flags & WITS_PERCEPT_HANDLED) && sound->time + SOUND_STAYS_FRESH > wt_time_of(tick);
    return fresh && !(kind == WITS_SOUND_FOOTSTEPS && (sound->flags & WITS_PERCEPT_FRIENDLY)) ? sound : NULL;
}

static bool locate_for_character(wt_tick *tick, uint32_t place, wits_vec3 *point)
{
    const wt_character *me = wt_me(tick);
    const wits_percept *percept;
    switch (place) {
    case WT_PLACE_SELF:
        *point = wt_here(tick);
        return true;
    case WT_PLACE_TARGET:
        *point = wt_target_now(tick);
        return me->flags & WT_CHARACTER_KNOWS;
    case WT_PLACE_ALLY:
    case WT_PLACE_ITEM:
        percept = place == WT_PLACE_ALLY ? wt_chosen_ally(tick) : wt_wanted_item(tick, 0);
        *point = percept ? percept->at : me->home;
        return percept != NULL;
    default:
        *point = place == WT_PLACE_HOME ? me->home : place == WT_PLACE_POST ? me->post : me->spot;
        return true;
    }
}

#define CHARACTER_FACT(name, ...)                                                                            \
    static float fact_##name(wt_tick *tick, uint32_t choice)                                                 \
    {                                                                                                        \
        (void)choice;                                                                                        \
        return (float)(__VA_ARGS__);                                                                         \
    }

static float seconds_ago(const wt_tick *tick, double time)
{
    return wt_min((float)(wt_time_of(tick) - time), WT_FAR_AWAY);
}

static float share_of_health(const wt_body *body)
{
    return body->health > 0 ? body->health / body->full_health : 0;
}

static float amount_of(const wits_percept *percept, float otherwise)
{
    return percept ? percept->amount : otherwise;
}

// The cosine of the angle between the way that its target was last seen to face and the way to itself.
static float target_attention(const wt_tick *tick)
{
    const wt_character *me = wt_me(tick);
    const wits_memory *memory =
        me->target ? wt_senses_recall(wt_senses_of(tick), tick->slot, me->target) : NULL;
    return memory ? -wt_dot2(wt_flat(memory->facing), wt_towards(tick, me->target_at)) : 0;
}

static float strongest_touch(const wt_tick *tick)
{
    uint32_t count;
    const wits_percept *percepts = wt_senses_percepts(wt_senses_of(tick), tick->slot, &count);
    float force = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (percepts[i].sense == WITS_SENSE_TOUCH && percepts[i].time + TOUCH_STAYS_FRESH > wt_time_of(tick))
            force = wt_max(force, wt_max(percepts[i].amount, 0.01f));
    }
    return force;
}

CHARACTER_FACT(dead, wt_actor_dead(wt_actors_of(tick), tick->slot))
CHARACTER_FACT(health, share_of_health(&wt_actors_of(tick)->bodies[tick->slot]))
CHARACTER_FACT(hit, (wt_me(tick)->flags & WT_CHARACTER_HIT) != 0)
CHARACTER_FACT(since_hit, seconds_ago(tick, wt_me(tick)->hit))
CHARACTER_FACT(sees_enemy, (wt_me(tick)->flags & WT_CHARACTER_SEES) != 0)
CHARACTER_FACT(since_seen, seconds_ago(tick, wt_me(tick)->seen))
CHARACTER_FACT(has_target, wt_me(tick)->target != 0)
CHARACTER_FACT(news, wt_me(tick)->news > wt_me(tick)->settled)
CHARACTER_FACT(remembers_enemy, wt_senses_latest_enemy(wt_senses_of(tick), tick->slot, -1) != NULL)
CHARACTER_FACT(target_speed, wt_length3(wt_me(tick)->target_velocity))
CHARACTER_FACT(target_approach,
               -wt_dot2(wt_flat(wt_me(tick)->target_velocity), wt_towards(tick, wt_me(tick)->target_at)))
CHARACTER_FACT(target_facing, target_attention(tick))
CHARACTER_FACT(heard, amount_of(wt_unheeded_sound(tick, choice), 0))
CHARACTER_FACT(heeded, choice == WT_NONE || choice == wt_me(tick)->sound_kind ? wt_me(tick)->volume : 0)
CHARACTER_FACT(touched, strongest_touch(tick))
CHARACTER_FACT(item_importance, amount_of(wt_wanted_item(tick, 0), 0))
CHARACTER_FACT(has_ally, wt_chosen_ally(tick) != NULL)
CHARACTER_FACT(ally_health, amount_of(wt_chosen_ally(tick), 1))
CHARACTER_FACT(has_route, wt_me(tick)->route != 0)
CHARACTER_FACT(can_attack, wt_time_of(tick) >= wt_me(tick)->ready)
CHARACTER_FACT(speed, wt_length3(wt_actors_of(tick)->velocities[tick->slot]))
CHARACTER_FACT(anger, wt_senses_mood(wt_senses_of(tick), tick->slot).anger)
CHARACTER_FACT(fear, wt_senses_mood(wt_senses_of(tick), tick->slot).fear)
CHARACTER_FACT(attack_scale, wt_senses_attack_scale(wt_senses_of(tick), tick->slot))

static const wt_fact character_facts[] = {
    {"dead", fact_dead, NULL},
    {"health", fact_health, NULL},
    {"hit", fact_hit, NULL},
    {"since_hit", fact_since_hit, NULL},
    {"sees_enemy", fact_sees_enemy, NULL},
    {"since_seen", fact_since_seen, NULL},
    {"has_target", fact_has_target, NULL},
    {"news", fact_news, NULL},
    {"remembers_enemy", fact_remembers_enemy, NULL},
    {"target_speed", fact_target_speed, NULL},
    {"target_approach", fact_target_approach, NULL},
    {"target_facing", fact_target_facing, NULL},
    {"heard", fact_heard, WT_SOUND_KIND_NAMES},
    {"heeded", fact_heeded, WT_SOUND_KIND_NAMES},
    {"touched", fact_touched, NULL},
    {"item_importance", fact_item_importance, NULL},
    {"has_ally", fact_has_ally, NULL},
    {"ally_health", fact_ally_health, NULL},
    {"has_route", fact_has_route, NULL},
    {"can_attack", fact_can_attack, NULL},
    {"speed", fact_speed, NULL},
    {"anger", fact_anger, NULL},
    {"fear", fact_fear, NULL},
    {"attack_scale", fact_attack_scale, NULL},
    {"spot_hidden", wt_spot_hidden, NULL},
    {"spot_distance", wt_spot_distance, NULL},
    {"spot_walk", wt_spot_walk, NULL},
    {"spot_clearance", wt_spot_clearance, NULL},
    {"spot_room", wt_spot_room, NULL},
    {0},
};

static const wt_verb *const character_verbs[] = {wt_moving_verbs,   wt_route_verbs,   wt_search_verbs,
                                                 wt_fighting_verbs, wt_minding_verbs, NULL};

const wt_vocabulary wt_cast_vocabulary = {character_facts, character_verbs,
                                          "self|target|home|post|spot|ally|item", locate_for_character,
                                          wt_add_ready_behaviors};

bool wt_program_walks(const wt_program *program)
{
    for (uint32_t list = 0; character_verbs[list] != wt_fighting_verbs; list++) {
        for (const wt_verb *verb = character_verbs[list]; verb->name; verb++) {
            for (uint32_t i = 0; i < program->nodes.count; i++) {
                if (program->nodes.items[i].verb == verb)
                    return true;
            }
        }
    }
    return false;
}
