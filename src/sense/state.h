// The senses as their own files, and the world's, see them.
//
// Each sense writes percepts, and hands those about actors to the memory. Wherever a function takes a
// `worker`, it is that of a parallel loop, or WT_NONE outside one.
#pragma once

#include "actor/signals.h"
#include "base/jobs.h"
#include "level/level.h"
#include "sense/census.h"
#include "sense/environment.h"
#include "sense/records.h"
#include "sense/senses.h"
#include "sense/sound_queue.h"

/// The clock is a sum of floats, so times this close count as the same.
#define WT_INSTANT 1e-5
#define WT_NEVER DBL_MAX
#define WT_AT_ONCE (-DBL_MAX) // as a `due` time
#define WT_MAX_LOUDNESS 1e6f
#define WT_RECORD_BOUND 1e18f // on what is loaded; no sum or product of two such numbers overflows
#define WT_MOST_BUSY_TIME 2.0 // seconds ahead, for the times of a wt_attention_load
// How many records are worth sending for ahead. Those of sight come first.
#define WT_USUAL_SIGHTINGS 2
#define WT_USUAL_PERCEPTS 8
#define WT_USUAL_MEMORIES 3
#define WT_BODIES_PER_LOOK 2 // that sight casts a ray at
/// The parts that have a `due` time.
#define WT_TIMED_PARTS (((1u << WT_SENSOR_PARTS) - 1) & ~(1u << WT_SENSOR_HEARING | 1u << WT_SENSOR_EMOTION))

/// What one actor has.
typedef struct wt_perceiver {
    uint32_t sensors;
    uint32_t held; // a bit for each sense of which it has a percept
    wt_record_range percepts, memories;
    bool met_body; // false saves looking through its memories for one. Not saved
} wt_perceiver;

/// What an actor has lately had to take in, and what it attends to first. A zeroed one is at rest.
typedef struct wt_attention_load {
    double ears_busy_until, news_busy_until; // see wt_attention_is_free
    double din_until;                        // encodes the most salient of its recent sounds; see hearing.c
    uint64_t news_targets;                   // a bit for each target of recent news, by its slot modulo 64
    double next_cry;                         // it does not cry out in pain again before then
    double absorbed_until;                   // see wt_senses_absorb
    wits_actor focus;                        // see wt_senses_focus
} wt_attention_load;

/// How far from rest an actor's emotions were, and when.
typedef struct wt_mood_shift {
    double time;
    wits_mood by;
} wt_mood_shift;

/// Something that a sense may perceive, if its rays get through.
typedef struct wt_candidate {
    uint32_t other; // a slot
    uint16_t rays;
    bool corpse;   // sight looks at it only to find a body
    float through; // the mean share of them that did; 1 with none
    float distance, range;
    float amount;  // the sense's own
    wits_vec3 via; // likewise
} wt_candidate;

/// One turn of one sense, with its candidates in a worker's list.
typedef struct wt_scan {
    uint32_t subject; // the slot of the actor, or for hearing the number of the sound
    uint32_t worker, first, count;
    uint32_t first_ray, rays;
} wt_scan;

/// News on its way to allies.
typedef struct wt_report {
    double due;
    wits_actor teller;
    wits_vec3 from;
    float range;
    uint32_t team, unused;
    wits_memory news;
} wt_report;

typedef enum wt_request_kind {
    WT_REQUEST_HABIT,
    WT_REQUEST_SHARE,
    WT_REQUEST_TELL,
    WT_REQUEST_NOISE,
    WT_REQUEST_COLLECT,
} wt_request_kind;

typedef struct wt_request {
    uint32_t slot;
    wt_request_kind kind;
    uint64_t target; // or a kind of sound
    float amount;
} wt_request;

typedef struct wt_sense_worker {
    WT_ARRAY(wt_candidate) candidates;
    wt_indices found;        // it, and the next three, have room for every actor
    wt_keys ranked, heap;    // see wt_rank_candidates
    WT_ARRAY(uint8_t) marks; // by slot; all zero between uses
    wt_distance_field field;
    bool failed;
    char apart[64]; // keeps workers off each other's cache lines
} wt_sense_worker;

typedef struct wt_team_knowledge {
    wits_team_def def;
    uint32_t habit_count;
    wits_habit habits[WITS_MAX_HABITS];
} wt_team_knowledge;

typedef struct wt_item {
    wits_item_def def;
    wits_word name, tag;
} wt_item;

typedef struct wt_items {
    wt_pool pool;
    WT_ARRAY(wt_item) list;
    // Made again by the first scan after a change.
    bool indexed;
    WT_ARRAY(wits_vec3) places;
    wt_indices slots;
    wt_grid grid;
} wt_items;

typedef enum wt_loss {
    WT_LOSS_GONE = WITS_UNSENSED_DISTRACTED + 1, // those before are the verdicts
    WT_LOSS_DEAD,
    WT_LOSS_CLEARED,
    WT_LOSSES,
} wt_loss;

struct wt_senses {
    wt_env *env;
    wt_actors *actors;
    wt_events *events;
    wt_jobs *jobs;
    const wits_level *level;
    const wits_navmesh *mesh; // for sound; null if there is none
    wt_signals *signals;      // null if there are none
    wits_ray_caster *caster;
    void *caster_context;

    wits_senses_def def;
    wt_sensor_pool sensor_pool;
    wt_record_slab slab;
    wt_environment environment;
    wt_items items;
    WT_ARRAY(wt_team_knowledge) teams; // those past its count have the defaults
    wt_sound_queue sounds;
    WT_ARRAY(wt_report) reports;
    uint32_t turn; // the slot from which the ray budget is next shared out
    uint32_t debt; // rays that a watcher took beyond the budget

    // By slot.
    uint32_t capacity;
    wt_perceiver *perceivers;
    wt_mood_shift *moods;
    wt_attention_load *loads;
    double *due[WT_SENSOR_PARTS]; // when each part next runs; for memory, no later than any record ends
    uint32_t *told;               // the last round of reports that reached it

    // None of this is saved.
    bool failed;       // memory ran out
    bool departed;     // an actor has gone, and others may still know of it
    uint32_t starting; // a bit for each sense that may be due WT_AT_ONCE for someone
    wt_keenest keenest;
    wits_ambience outside;
    wits_team_def plain_team;
    wits_word losses[WT_LOSSES];
    uint32_t round; // of reports
    uint32_t rays;  // cast in this step
    wt_census census;
    wt_sense_worker *workers;
    WT_ARRAY(wt_scan) scans;
    wt_indices scan_counts;
    wt_keys scan_order;
    WT_ARRAY(wits_ray) questions; // for the game's ray caster
    WT_ARRAY(float) answers;
    wt_outbox requests;
};

// senses.c

/// Null when memory ran out.
wt_senses *wt_senses_create(wt_actors *actors, wt_events *events, wt_jobs *jobs, const wits_level *level);
void wt_senses_destroy(wt_senses *senses);
bool wt_senses_reserve(wt_senses *senses, uint32_t capacity);
wits_status wt_senses_configure(wt_senses *senses, uint32_t slot, const wt_sensor_settings *settings,
                                wits_error *error);
void wt_senses_remove(wt_senses *senses, uint32_t slot);
/// Gives a slot no senses, without handing back its records.
void wt_senses_blank_slot(wt_senses *senses, uint32_t slot);
/// Finds or adds the words of its events. False when memory ran out.
bool wt_senses_learn_words(wt_senses *senses);
/// `actors->grid` is fresh.
wits_status wt_senses_step(wt_senses *senses, float dt, wits_error *error);

void wt_senses_archive(wt_archive *archive, wt_senses *senses);
/// A load is into new senses.
void wt_senses_lasting(wt_keep *keep, wt_senses *senses);
/// For checking what has been loaded.
bool wt_percept_is_valid(const wits_percept *percept);
bool wt_memory_is_valid(const wits_memory *memory);
void wt_senses_draw(wt_senses *senses, uint32_t selected, wits_drawing *drawing);

// percepts.c

/// Makes room for that many more of each, which a parallel loop cannot do for itself. False when memory ran
/// out.
bool wt_perceiver_reserve(wt_senses *senses, uint32_t slot, uint32_t percepts, uint32_t memories);
/// Hands back the room of an empty range.
void wt_perceiver_trim(wt_senses *senses, uint32_t slot);
wits_percept *wt_percept_find(const wt_senses *senses, uint32_t slot, wits_sense sense, uint64_t target,
                              int32_t kind);
/// A new one with just these members set, or null if no room was made.
wits_percept *wt_percept_add(wt_senses *senses, uint32_t slot, wits_sense sense, uint64_t target,
                             int32_t kind);
/// Writes over the percept of the same sense, target and kind, or adds it; and sees that it ends in time.
wits_percept *wt_percept_put(wt_senses *senses, uint32_t slot, const wits_percept *percept);
/// Those that count against the sense's attention, which blows do not.
uint32_t wt_percepts_count(const wt_senses *senses, uint32_t slot, wits_sense sense);
void wt_percept_remove(wt_senses *senses, uint32_t slot, uint32_t index);
void wt_percepts_clear(wt_senses *senses, uint32_t slot, uint32_t mask);
/// Drops the percepts that have ended, and returns when the next does.
double wt_percepts_expire(wt_senses *senses, uint32_t slot);

// memory.c

wits_memory *wt_memory_find(const wt_senses *senses, uint32_t slot, wits_memory_kind kind, wits_actor target,
                            wits_word name);
/// Offers news, whose confidence is the present one. Returns the record if the news was taken.
wits_memory *wt_memory_offer(wt_senses *senses, uint32_t worker, uint32_t slot, const wits_memory *news);
/// Offers what a percept tells of an actor, made surer by the other senses that agree.
void wt_memory_from_percept(wt_senses *senses, uint32_t worker, uint32_t slot, const wits_percept *percept,
                            wt_vec2 facing);
/// How many more records of actors it could come to hold, even for a moment.
uint32_t wt_memory_room_for_actors(const wt_senses *senses, uint32_t slot);
void wt_memory_set_confidence(wt_senses *senses, uint32_t slot, wits_memory *memory, float confidence);
void wt_memory_drop(wt_senses *senses, uint32_t worker, uint32_t slot, const wits_memory *memory);
/// Drops the record of an earlier signal of that name from a team-mate of the sender.
void wt_memory_drop_outdated_signal(wt_senses *senses, uint32_t slot, const wits_signal *signal);
/// Drops the records that have ended, and returns when the next does.
double wt_memories_expire(wt_senses *senses, uint32_t slot);

// keenest.c

/// Not from a parallel loop.
const wt_keenest *wt_keenest_senses(wt_senses *senses);

// bodies.c

static inline bool wt_memory_is_of_body(const wits_memory *memory)
{
    return memory->kind == WITS_MEMORY_ACTOR && (memory->flags & WITS_MEMORY_DEAD);
}

/// Of those that it remembers, which it counts. Null if there is none.
const wits_memory *wt_furthest_body(const wt_senses *senses, uint32_t slot, uint32_t *count);
/// It sees that `other` is dead. Unless it knew of that body, it remembers it, and may `report` an event.
void wt_note_body(wt_senses *senses, uint32_t worker, uint32_t slot, uint32_t other, wits_memory_flags flags,
                  bool report);

// tiers.c

/// Keeps each actor's tier up to date, from the players in the census.
void wt_tiers_step(wt_senses *senses, float dt);

// The senses.

void wt_sight_step(wt_senses *senses);
/// Reports a spotted target as lost, for a verdict or a wt_loss.
void wt_sight_lose(wt_senses *senses, uint32_t worker, uint32_t slot, wits_percept *sighting, uint32_t why);

void wt_poll_step(wt_senses *senses);

void wt_touch_step(wt_senses *senses);
/// Each is false when memory ran out.
bool wt_touch_report(wt_senses *senses, uint32_t slot, wits_contact contact);
bool wt_touch_damage(wt_senses *senses, uint32_t slot, float amount, uint32_t by);

void wt_footsteps_step(wt_senses *senses);
void wt_hearing_step(wt_senses *senses);
wt_sound wt_sound_of(const wt_senses *senses, wits_noise noise);
/// Each of these three is false when memory ran out.
bool wt_make_noise(wt_senses *senses, wits_noise noise);
/// For an actor that has just been hurt, and may be dead.
bool wt_cry_out(wt_senses *senses, uint32_t slot);
bool wt_sound_queue_add(wt_senses *senses, wt_sound sound);
void wt_sound_queue_archive(wt_archive *archive, wt_env *env, wt_sound_queue *queue);
void wt_sound_queue_free(wt_env *env, wt_sound_queue *queue);

void wt_items_step(wt_senses *senses);
wits_status wt_item_add(wt_senses *senses, const wits_item_def *def, uint32_t *slot, wits_error *error);
void wt_item_remove(wt_senses *senses, uint32_t slot);
void wt_item_collect(wt_senses *senses, uint32_t slot, wits_item item);
void wt_items_archive(wt_archive *archive, wt_senses *senses);
void wt_items_free(wt_env *env, wt_items *items);

// teams.c

/// Null when memory ran out.
wt_team_knowledge *wt_team_knowledge_of(wt_senses *senses, uint32_t team);
/// Each is false when memory ran out.
bool wt_team_report(wt_senses *senses, uint32_t slot, wits_actor target, float range, float delay);
bool wt_team_note_habit(wt_senses *senses, uint32_t team, wits_vec3 at);
/// As wt_senses_habits.
uint32_t wt_team_habits(const wt_senses *senses, uint32_t team, wits_vec3 near_to, float range,
                        wits_habit *habits, uint32_t capacity);
void wt_teams_step(wt_senses *senses, float dt);

void wt_senses_request(wt_senses *senses, uint32_t worker, wt_request request);
/// What its emotions multiply the ranges of its senses by.
float wt_senses_range_scale(const wt_senses *senses, uint32_t slot);

/// An `attention` of 0 is no limit.
static inline uint32_t wt_attention_limit(uint32_t attention)
{
    return attention ? attention : WITS_MAX_ACTORS;
}

static inline wits_vec3 wt_body_middle(const wt_actors *actors, uint32_t slot)
{
    return wt_raise(actors->positions[slot], actors->bodies[slot].height / 2);
}

static inline const wt_sensors *wt_sensors_of(const wt_senses *senses, uint32_t slot)
{
    return wt_sensors_by_id(&senses->sensor_pool, senses->perceivers[slot].sensors);
}

/// Whether it is alive and has anything to notice with.
static inline bool wt_can_perceive(const wt_senses *senses, uint32_t slot)
{
    return (wt_sensors_of(senses, slot)->settings.has & ~(1u << WT_SENSOR_FOOTSTEPS)) &&
           !wt_actor_dead(senses->actors, slot);
}

static inline wits_percept *wt_percepts_of(const wt_senses *senses, uint32_t slot)
{
    return &wt_records_in(&senses->slab, &senses->perceivers[slot].percepts)->percept;
}

static inline wits_memory *wt_memories_of(const wt_senses *senses, uint32_t slot)
{
    return &wt_records_in(&senses->slab, &senses->perceivers[slot].memories)->memory;
}

#define WT_EACH_PERCEPT(percept, senses, slot)                                                               \
    for (wits_percept *percept = wt_percepts_of(senses, slot),                                               \
                      *end_ = percept + (senses)->perceivers[slot].percepts.count;                           \
         percept < end_; percept++)

#define WT_EACH_MEMORY(memory, senses, slot)                                                                 \
    for (wits_memory *memory = wt_memories_of(senses, slot),                                                 \
                     *end_ = memory + (senses)->perceivers[slot].memories.count;                             \
         memory < end_; memory++)

static inline void wt_expire_by(wt_senses *senses, uint32_t slot, double time)
{
    double *due = &senses->due[WT_SENSOR_MEMORY][slot];
    *due = time < *due ? time : *due;
}

static inline bool wt_time_has_come(const wt_senses *senses, double time)
{
    return time <= senses->events->now + WT_INSTANT;
}

static inline void wt_sense_emit(wt_senses *senses, uint32_t worker, uint32_t slot, wits_event event)
{
    if (worker == WT_NONE)
        wt_emit(senses->events, slot, event);
    else
        wt_emit_from(senses->events, worker, slot, event);
}

static inline const wits_team_def *wt_team_def_of(const wt_senses *senses, uint32_t team)
{
    return team < senses->teams.count ? &senses->teams.items[team].def : &senses->plain_team;
}

/// At the middle of its body. `senses->outside` is up to date.
static inline wits_ambience wt_conditions_of(const wt_senses *senses, uint32_t slot)
{
    if (senses->environment.pool.alive == 0)
        return senses->outside;
    return wt_conditions_at(&senses->environment, senses->outside, wt_body_middle(senses->actors, slot));
}

WT_INLINE void wt_prefetch_range(const wt_senses *senses, const wt_record_range *range, uint32_t most)
{
    const char *records = (const char *)wt_records_in(&senses->slab, range);
    uint32_t last = wt_min_uint(range->count, most) * (uint32_t)sizeof(wt_record) - (range->count > 0);
    for (uint32_t offset = 0; most > 0 && offset < most * sizeof(wt_record) + 64; offset += 64)
        WT_PREFETCH(records + wt_min_uint(offset, last));
}

/// Asks for the first records of an actor whose turn is near, which lie far apart in memory. It must be
/// inlined, since a compiler may drop a call that does nothing but prefetch.
WT_INLINE void wt_prefetch_records(const wt_senses *senses, uint32_t slot, uint32_t percepts,
                                   uint32_t memories)
{
    wt_prefetch_range(senses, &senses->perceivers[slot].percepts, percepts);
    wt_prefetch_range(senses, &senses->perceivers[slot].memories, memories);
}
