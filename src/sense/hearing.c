// Making sounds, and what listeners make of them.
#include "sense/sound.h"

#define SAME_SOUND_DISTANCE 1.0f     // sounds of no one's that are this near count as one
#define CRY_INTERVAL 0.5             // seconds between two cries of pain
#define FOOTSTEPS_MOST_SLOWDOWN 4.0f // in far tiers: any rarer, and a runner could pass a listener unheard
#define LISTENER_BATCH 16            // whose records are sent for together, so that the waits overlap

// A listener whose attention is spent hears only what is more salient than all its recent sounds. Salience is
// the natural logarithm of a volume, so each of these is a factor.
#define SALIENCE_PER_METRE (-0.1f)
#define SALIENCE_OF_ALLY (-1.4f) // unless it cries out
#define SALIENCE_OF_FOOTSTEPS (-1.2f)
#define SALIENCE_OF_PLAYER 1.4f
#define SALIENCE_MARGIN 0.2f
#define DIN_FADING 2.0       // salience a second; the din is kept as the time at which it will have faded to
#define FAINTEST_DIN (-20.0) // this

bool wt_make_noise(wt_senses *senses, wits_noise noise)
{
    if (senses->sensor_pool.users[WT_SENSOR_HEARING] > 0 &&
        !wt_sound_queue_add(senses, wt_sound_of(senses, noise)))
        return false;
    if (noise.kind == WITS_SOUND_GUNSHOT || noise.kind == WITS_SOUND_FOOTSTEPS)
        wt_signals_announce(
            senses->signals, noise.kind == WITS_SOUND_GUNSHOT ? WT_SIGNAL_WEAPON_FIRED : WT_SIGNAL_MOVED,
            (wits_signal){.source = noise.source, .at = noise.at, .intensity = noise.loudness});
    return true;
}

bool wt_cry_out(wt_senses *senses, uint32_t slot)
{
    const wits_emotion_def *def = &wt_sensors_of(senses, slot)->settings.emotion;
    bool dead = wt_actor_dead(senses->actors, slot);
    float loudness = dead ? def->death_cry : def->hurt_cry;
    if (loudness == 0 || senses->sensor_pool.users[WT_SENSOR_HEARING] == 0 ||
        !(dead || wt_time_has_come(senses, senses->loads[slot].next_cry)))
        return true;
    senses->loads[slot].next_cry = senses->events->now + CRY_INTERVAL;
    wt_sound cry = wt_sound_of(senses, (wits_noise){.source = wt_actor_handle(senses->actors, slot),
                                                    .at = senses->actors->positions[slot],
                                                    .kind = WITS_SOUND_VOICE,
                                                    .loudness = loudness});
    cry.cry = true;
    return wt_sound_queue_add(senses, cry);
}

static float footstep_loudness(const wits_footsteps_def *def, float speed)
{
    if (speed <= def->sneak_speed)
        return def->sneak;
    if (speed <= def->walk_speed)
        return wt_mix(def->sneak, def->walk,
                      (speed - def->sneak_speed) / (def->walk_speed - def->sneak_speed));
    if (speed <= def->run_speed)
        return wt_mix(def->walk, def->run, (speed - def->walk_speed) / (def->run_speed - def->walk_speed));
    return def->run;
}

void wt_footsteps_step(wt_senses *senses)
{
    const wt_actors *actors = senses->actors;
    double *due = senses->due[WT_SENSOR_FOOTSTEPS];
    uint32_t span = senses->sensor_pool.users[WT_SENSOR_FOOTSTEPS] > 0 ? wt_actors_span(actors) : 0;
    for (uint32_t slot = 0; slot < span; slot++) {
        if (!wt_time_has_come(senses, due[slot]))
            continue;
        const wits_footsteps_def *def = &wt_sensors_of(senses, slot)->settings.footsteps;
        due[slot] = wt_next_update(
            senses, def->interval * wt_min(wt_actor_slowdown(actors, slot), FOOTSTEPS_MOST_SLOWDOWN), slot);
        float speed = wt_length2(wt_flat(actors->velocities[slot]));
        if (speed <= def->least_speed || wt_actor_dead(actors, slot))
            continue;
        wits_noise noise = {.source = wt_actor_handle(actors, slot),
                            .at = actors->positions[slot],
                            .kind = WITS_SOUND_FOOTSTEPS,
                            .loudness = footstep_loudness(def, speed)};
        senses->failed |= !wt_make_noise(senses, noise);
    }
}

// A sound of no one's tells of no actor to keep track of, and takes a quarter of the attention.
static uint32_t attention_for_sound(const wits_hearing_def *def, const wt_sound *sound)
{
    return sound->noise.source ? def->attention : 4 * def->attention;
}

static float salience_at_source(const wt_actors *actors, const wt_sound *sound, uint32_t source)
{
    bool player = source != WT_NONE && (actors->bodies[source].flags & WT_ACTOR_PLAYER);
    return (float)wt_log(sound->noise.loudness) + (player ? SALIENCE_OF_PLAYER : 0) +
           (sound->noise.kind == WITS_SOUND_FOOTSTEPS ? SALIENCE_OF_FOOTSTEPS : 0);
}

static bool has_heard_sound(const wt_senses *senses, uint32_t slot, const wt_sound *sound)
{
    WT_EACH_PERCEPT (percept, senses, slot) {
        if (percept->sense == WITS_SENSE_HEARING && percept->target == sound->noise.source &&
            percept->kind == sound->noise.kind && percept->time >= sound->time &&
            wt_distance3(percept->at, sound->noise.at) == 0)
            return true;
    }
    return false;
}

// Leaves in `worker->found` all who might hear it.
static void find_listeners(wt_senses *senses, wt_sense_worker *worker, const wt_sound *sound, uint32_t source)
{
    const wits_hearing_def *keenest = &wt_keenest_senses(senses)->hearing;
    float volume = sound->noise.loudness * wt_sensitivity(keenest, sound->noise.kind);
    float reach = wt_sound_reach(volume * 1.001f, 1, keenest->falloff, keenest->range * 1.001f);
    // Stances hold both ways, so the source's teams are the listeners'.
    uint64_t teams = source == WT_NONE ? UINT64_MAX : WT_TEAMS_OF(senses->actors, source, keenest);
    worker->found.count = 0;
    if (reach >= 0)
        wt_find_actors(senses, worker, teams, sound->noise.at, reach);
}

// Sorts `worker->found`, and drops the slots before `first`. A bit for each slot does that in linear time.
static void order_listeners(const wt_senses *senses, wt_sense_worker *worker, uint32_t first)
{
    wt_indices *found = &worker->found;
    uint64_t *bits = worker->ranked.items;
    uint32_t words = (wt_actors_span(senses->actors) + 63) / 64;
    memset(bits, 0, words * sizeof *bits);
    for (const uint32_t *slot = found->items; slot < found->items + found->count; slot++)
        bits[*slot / 64] |= (uint64_t)(*slot >= first) << *slot % 64;
    found->count = 0;
    for (uint32_t word = first / 64; word < words; word++)
        for (uint64_t left = bits[word]; left; left &= left - 1)
            found->items[found->count++] = 64 * word + wt_lowest_bit(left);
}

void wt_gather_listeners(wt_senses *senses, wt_sense_worker *worker, wt_sound *sound, uint32_t most,
                         bool again)
{
    const wt_actors *actors = senses->actors;
    uint32_t source = wt_actors_find(actors, sound->noise.source);
    find_listeners(senses, worker, sound, source);
    if (worker->found.count > most || sound->next_slot > 0)
        order_listeners(senses, worker, sound->next_slot);
    sound->next_slot = 0;
    uint64_t familiar = source == WT_NONE || sound->cry ? 0 : actors->allied[actors->bodies[source].team];
    float loudness = salience_at_source(actors, sound, source);
    for (uint32_t i = 0; i < worker->found.count; i++) {
        uint32_t slot = worker->found.items[i];
        wt_attention_load *load = &senses->loads[slot];
        if (most == 0) {
            sound->next_slot = slot;
            return;
        }
        if (load->absorbed_until > senses->events->now && !wt_sound_startles(sound->noise.kind))
            continue;
        uint32_t attention = attention_for_sound(wt_hearing_of(senses, slot), sound);
        float salience = loudness +
                         SALIENCE_PER_METRE * wt_distance3(actors->positions[slot], sound->noise.at) +
                         (familiar >> actors->bodies[slot].team & 1 ? SALIENCE_OF_ALLY : 0);
        double din_until = senses->events->now + (salience - FAINTEST_DIN) / DIN_FADING;
        // A sound that comes again has already raised the din to its own salience.
        bool stands_out =
            din_until > load->din_until + (again ? -SALIENCE_MARGIN : SALIENCE_MARGIN) / DIN_FADING;
        wt_candidate candidate;
        if (!(stands_out || wt_attention_is_free(senses, load->ears_busy_until, attention)) ||
            wt_sound_judge(senses, sound, slot, &candidate) != WITS_SENSED ||
            (again && has_heard_sound(senses, slot, sound)))
            continue;
        wt_attention_spend(senses, &load->ears_busy_until, attention, 1);
        load->din_until = din_until > load->din_until ? din_until : load->din_until;
        wt_candidate_add(senses, worker, candidate);
        most--;
    }
}

/// The percept that a sound goes into: that of the same sound before, a new one, or that of the oldest sound.
/// Null if the sound is a mere repeat.
static wits_percept *percept_for_sound(wt_senses *senses, uint32_t slot, const wits_noise *noise,
                                       float volume)
{
    const wits_hearing_def *def = wt_hearing_of(senses, slot);
    wits_percept *oldest = NULL;
    uint32_t count = 0;
    WT_EACH_PERCEPT (percept, senses, slot) {
        if (percept->sense != WITS_SENSE_HEARING)
            continue;
        if (percept->target == noise->source && percept->kind == noise->kind) {
            bool same_place = wt_distance3(percept->at, noise->at) <= SAME_SOUND_DISTANCE;
            bool too_soon = !wt_time_has_come(senses, percept->time + def->interval);
            if (same_place && too_soon && volume <= percept->amount)
                return NULL;
            if (same_place || noise->source)
                return percept;
        }
        if (!oldest || percept->time < oldest->time)
            oldest = percept;
        count++;
    }
    return count >= def->capacity
               ? oldest
               : wt_percept_add(senses, slot, WITS_SENSE_HEARING, noise->source, noise->kind);
}

// Returns whether it was news, and no mere repeat.
static bool perceive_sound(wt_senses *senses, const wt_sound *sound, const wt_candidate *candidate,
                           float volume)
{
    uint32_t slot = candidate->other, source = wt_actors_find(senses->actors, sound->noise.source);
    bool friendly = source != WT_NONE && wt_actors_allied(senses->actors, slot, source);
    bool telling = source != WT_NONE && !friendly && !wt_actor_dead(senses->actors, source);
    senses->failed |= !wt_perceiver_reserve(senses, slot, 1, telling);
    wits_percept *percept = percept_for_sound(senses, slot, &sound->noise, volume);
    if (!percept)
        return false;
    *percept =
        (wits_percept){.time = senses->events->now,
                       .target = sound->noise.source,
                       .at = sound->noise.at,
                       .velocity = sound->velocity,
                       .via = candidate->via,
                       .confidence = wt_min(volume, 1),
                       .amount = volume,
                       .sense = WITS_SENSE_HEARING,
                       .kind = sound->noise.kind,
                       .flags = (friendly ? WITS_PERCEPT_FRIENDLY : 0) | (sound->cry ? WITS_PERCEPT_CRY : 0)};
    wt_expire_by(senses, slot, percept->time + wt_hearing_of(senses, slot)->keep);
    wt_emit(senses->events, slot,
            (wits_event){.type = WITS_EVENT_HEARD,
                         .kind = percept->kind,
                         .target = percept->target,
                         .at = percept->at,
                         .via = percept->via,
                         .amount = percept->amount});
    if (telling)
        wt_memory_from_percept(senses, WT_NONE, slot, percept, wt_v2(0, 0));
    return true;
}

void wt_hear_sound(wt_senses *senses, const wt_sound *sound, const wt_candidate *listeners, uint32_t count,
                   bool flooding)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i % LISTENER_BATCH == 0) {
            for (uint32_t next = i; next < wt_min_uint(i + LISTENER_BATCH, count); next++)
                wt_prefetch_records(senses, listeners[next].other, WT_USUAL_PERCEPTS, WT_USUAL_MEMORIES);
        }
        const wt_candidate *listener = &listeners[i];
        const wits_hearing_def *def = wt_hearing_of(senses, listener->other);
        float volume = wt_sound_volume(def, listener);
        bool waits = flooding && listener->through < 1 && def->around;
        if (waits || volume < def->threshold || !perceive_sound(senses, sound, listener, volume))
            wt_attention_spend(senses, &senses->loads[listener->other].ears_busy_until,
                               attention_for_sound(def, sound), -1);
        wt_perceiver_trim(senses, listener->other);
    }
}
