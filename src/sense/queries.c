// What behaviours ask of an actor's percepts, memories and emotions.
#include "sense/state.h"

bool wt_senses_aware(const wt_senses *senses, uint32_t slot)
{
    return senses && (senses->perceivers[slot].percepts.count | senses->perceivers[slot].memories.count);
}

const wits_percept *wt_senses_percepts(const wt_senses *senses, uint32_t slot, uint32_t *count)
{
    *count = senses ? senses->perceivers[slot].percepts.count : 0;
    return senses ? wt_percepts_of(senses, slot) : NULL;
}

const wits_memory *wt_senses_memories(const wt_senses *senses, uint32_t slot, uint32_t *count)
{
    *count = senses ? senses->perceivers[slot].memories.count : 0;
    return senses ? wt_memories_of(senses, slot) : NULL;
}

bool wt_senses_hold(const wt_senses *senses, uint32_t slot, wits_sense sense)
{
    return senses && (senses->perceivers[slot].held >> sense & 1);
}

static bool is_enemy_of(const wt_senses *senses, uint32_t slot, wits_actor target)
{
    uint32_t other = wt_actors_find(senses->actors, target);
    return other != WT_NONE && wt_actors_hostile(senses->actors, slot, other);
}

const wits_percept *wt_senses_threat(const wt_senses *senses, uint32_t slot)
{
    if (!wt_senses_hold(senses, slot, WITS_SENSE_SIGHT))
        return NULL;
    const wits_percept *best = NULL;
    WT_EACH_PERCEPT (percept, senses, slot) {
        if (percept->sense != WITS_SENSE_SIGHT)
            break;
        if ((percept->flags & WITS_PERCEPT_SPOTTED) && (!best || percept->amount > best->amount) &&
            is_enemy_of(senses, slot, percept->target) &&
            !wt_actor_dead(senses->actors, (uint32_t)percept->target))
            best = percept;
    }
    return best;
}

const wits_percept *wt_senses_sighting(const wt_senses *senses, uint32_t slot, wits_actor target)
{
    const wits_percept *percept = senses ? wt_percept_find(senses, slot, WITS_SENSE_SIGHT, target, 0) : NULL;
    return percept && (percept->flags & WITS_PERCEPT_SPOTTED) ? percept : NULL;
}

const wits_percept *wt_senses_weakest_ally(const wt_senses *senses, uint32_t slot)
{
    if (!wt_senses_hold(senses, slot, WITS_SENSE_POLL))
        return NULL;
    const wits_percept *best = NULL;
    WT_EACH_PERCEPT (percept, senses, slot) {
        if (percept->sense == WITS_SENSE_POLL && (percept->flags & WITS_PERCEPT_FRIENDLY) &&
            percept->amount > 0 && (!best || percept->amount < best->amount) &&
            wt_actors_find(senses->actors, percept->target) != WT_NONE)
            best = percept;
    }
    return best;
}

/// Of two at the same time, the stronger counts as the later.
static bool is_later_percept(const wits_percept *percept, const wits_percept *than)
{
    return !than || percept->time > than->time ||
           (percept->time == than->time && percept->amount > than->amount);
}

const wits_percept *wt_senses_last_sound(const wt_senses *senses, uint32_t slot, wits_sound_kind kind)
{
    if (!wt_senses_hold(senses, slot, WITS_SENSE_HEARING))
        return NULL;
    const wits_percept *best = NULL;
    WT_EACH_PERCEPT (percept, senses, slot) {
        if (percept->sense == WITS_SENSE_HEARING && (kind < 0 || percept->kind == kind) &&
            is_later_percept(percept, best))
            best = percept;
    }
    return best;
}

const wits_percept *wt_senses_new_sound(const wt_senses *senses, uint32_t slot)
{
    if (!wt_senses_hold(senses, slot, WITS_SENSE_HEARING))
        return NULL;
    const wits_percept *best = NULL;
    float fresh = wt_sensors_of(senses, slot)->settings.hearing.fresh;
    WT_EACH_PERCEPT (percept, senses, slot) {
        if (percept->sense > WITS_SENSE_HEARING)
            break;
        if (percept->sense < WITS_SENSE_HEARING || (percept->flags & WITS_PERCEPT_HANDLED) ||
            !is_later_percept(percept, best))
            continue;
        bool familiar = (percept->flags & WITS_PERCEPT_FRIENDLY) && percept->kind == WITS_SOUND_FOOTSTEPS;
        if (!familiar && !wt_time_has_come(senses, percept->time + fresh))
            best = percept;
    }
    return best;
}

const wits_percept *wt_senses_last_cry(const wt_senses *senses, uint32_t slot)
{
    if (!wt_senses_hold(senses, slot, WITS_SENSE_HEARING))
        return NULL;
    const wits_percept *best = NULL;
    float fresh = wt_sensors_of(senses, slot)->settings.hearing.fresh;
    WT_EACH_PERCEPT (percept, senses, slot) {
        if ((percept->flags & WITS_PERCEPT_CRY) && !wt_time_has_come(senses, percept->time + fresh) &&
            is_later_percept(percept, best) && !is_enemy_of(senses, slot, percept->target))
            best = percept;
    }
    return best;
}

const wits_percept *wt_senses_best_item(const wt_senses *senses, uint32_t slot, wits_word tag, float least)
{
    if (!wt_senses_hold(senses, slot, WITS_SENSE_ITEMS))
        return NULL;
    const wits_percept *best = NULL;
    double most = 0, keep = wt_sensors_of(senses, slot)->settings.items.keep;
    WT_EACH_PERCEPT (percept, senses, slot) {
        if (percept->sense != WITS_SENSE_ITEMS || (tag && percept->name != tag) || percept->amount <= least)
            continue;
        double score = percept->amount * (1 - (senses->events->now - percept->time) / keep);
        if (!best || score > most || (score == most && percept->confidence > best->confidence)) {
            most = score;
            best = percept;
        }
    }
    return best;
}

const wits_memory *wt_senses_recall(const wt_senses *senses, uint32_t slot, wits_actor target)
{
    return senses ? wt_memory_find(senses, slot, WITS_MEMORY_ACTOR, target, 0) : NULL;
}

const wits_memory *wt_senses_latest_enemy(const wt_senses *senses, uint32_t slot, double since)
{
    if (!senses)
        return NULL;
    const wits_memory *best = NULL;
    WT_EACH_MEMORY (memory, senses, slot) {
        if (memory->kind == WITS_MEMORY_ACTOR && memory->time > since &&
            !(memory->flags & WITS_MEMORY_DEAD) && is_enemy_of(senses, slot, memory->target)) {
            since = memory->time;
            best = memory;
        }
    }
    return best;
}

void wt_senses_focus(wt_senses *senses, uint32_t slot, wits_actor target)
{
    if (senses)
        senses->loads[slot].focus = target;
}

void wt_senses_absorb(wt_senses *senses, uint32_t slot, double time)
{
    double *look = &senses->due[WT_SENSOR_SIGHT][slot];
    *look = *look > time ? *look : time;
    senses->loads[slot].absorbed_until = time;
}

void wt_senses_handle(wt_senses *senses, uint32_t slot, wits_sense sense)
{
    if (!wt_senses_hold(senses, slot, sense))
        return;
    WT_EACH_PERCEPT (percept, senses, slot) {
        if (percept->sense == sense)
            percept->flags |= WITS_PERCEPT_HANDLED;
    }
}

uint32_t wt_senses_habits(const wt_senses *senses, uint32_t slot, wits_vec3 near_to, float range,
                          wits_habit *habits, uint32_t capacity)
{
    return senses
               ? wt_team_habits(senses, senses->actors->bodies[slot].team, near_to, range, habits, capacity)
               : 0;
}

float wt_senses_lose_range(const wt_senses *senses, uint32_t slot)
{
    return senses ? wt_sensors_of(senses, slot)->settings.sight.lose_range : 0;
}

const wits_sight_def *wt_senses_sight(const wt_senses *senses, uint32_t slot)
{
    const wt_sensor_settings *set = senses ? &wt_sensors_of(senses, slot)->settings : NULL;
    return set && wt_sensor_has(set, WT_SENSOR_SIGHT) ? &set->sight : NULL;
}

uint32_t wt_senses_sight_mask(const wt_senses *senses, uint32_t slot)
{
    return senses ? wt_sensors_of(senses, slot)->settings.sight.blocked_by : WITS_HIT_ALL;
}

void wt_senses_prefetch(const wt_senses *senses, uint32_t slot)
{
    if (!senses)
        return;
    WT_PREFETCH(&senses->perceivers[slot]);
    WT_PREFETCH((const char *)&senses->perceivers[slot + 1] - 1);
    WT_PREFETCH(&senses->moods[slot]);
}

void wt_senses_prefetch_records(const wt_senses *senses, uint32_t slot)
{
    if (senses)
        wt_prefetch_records(senses, slot, WT_USUAL_SIGHTINGS + 1, 0);
}
