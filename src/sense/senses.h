// What actors know, as behaviours read it. Everything goes by slot. `senses` may be null, and an actor may
// have no senses: the queries then find nothing and the requests do nothing.
//
// From a parallel loop a worker may call any of these for its own slot, and any that takes a const `senses`
// for every slot provided that no one marks or forgets meanwhile. Pointers last until the senses next change.
//
// The keys of an actor: sight, hearing, touch, poll, items, memory, emotion, footsteps and importance.
#pragma once

#include "actor/events.h"

#include <wits/item.h>
#include <wits/memory.h>

typedef struct wt_senses wt_senses;

/// Whether it has any percept or memory. It is the quick way out for an idle character.
bool wt_senses_aware(const wt_senses *senses, uint32_t slot);
/// Whether it has a percept of that sense.
bool wt_senses_hold(const wt_senses *senses, uint32_t slot, wits_sense sense);
/// False if it is sure to remember no body.
bool wt_senses_may_know_body(const wt_senses *senses, uint32_t slot);
/// The first sends for what says where those are, and the second, a while later, for them.
void wt_senses_prefetch(const wt_senses *senses, uint32_t slot);
void wt_senses_prefetch_records(const wt_senses *senses, uint32_t slot);

/// All its percepts, in order of sense. Polled actors are those of WITS_SENSE_POLL. A target may be gone.
const wits_percept *wt_senses_percepts(const wt_senses *senses, uint32_t slot, uint32_t *count);
/// All its memories. Their `confidence` is not the present one: ask wt_senses_confidence.
const wits_memory *wt_senses_memories(const wt_senses *senses, uint32_t slot, uint32_t *count);
float wt_senses_confidence(const wt_senses *senses, uint32_t slot, const wits_memory *memory);

// Each of these is null if there is none.

/// The spotted enemy of the highest threat. In the grace before it is lost, it lacks WITS_PERCEPT_PRESENT.
const wits_percept *wt_senses_threat(const wt_senses *senses, uint32_t slot);
/// The sighting of a target that is spotted and not lost.
const wits_percept *wt_senses_sighting(const wt_senses *senses, uint32_t slot, wits_actor target);
/// The polled ally with the least share of its health, which is its `amount`.
const wits_percept *wt_senses_weakest_ally(const wt_senses *senses, uint32_t slot);
/// The latest sound of a kind, or of any for -1, handled or not.
const wits_percept *wt_senses_last_sound(const wt_senses *senses, uint32_t slot, wits_sound_kind kind);
/// The latest fresh sound that is not handled, and is not an ally's footsteps. `amount` is its volume.
const wits_percept *wt_senses_new_sound(const wt_senses *senses, uint32_t slot);
/// The latest fresh cry of one who was hurt or died and is no enemy, handled or not. `target` cried, at `at`.
const wits_percept *wt_senses_last_cry(const wt_senses *senses, uint32_t slot);
/// The item of the highest importance times freshness, with that tag unless it is 0, and of an importance
/// (`amount`) over `least`.
const wits_percept *wt_senses_best_item(const wt_senses *senses, uint32_t slot, wits_word tag, float least);

/// Its record of an actor.
const wits_memory *wt_senses_recall(const wt_senses *senses, uint32_t slot, wits_actor target);
/// The enemy, not seen dead, of which it has the latest news, if that is later than `since`. The record's
/// `sense` is WITS_SENSE_TOLD if an ally told it, and then `time` is when the ally knew it.
const wits_memory *wt_senses_latest_enemy(const wt_senses *senses, uint32_t slot, double since);

/// The body that it found last, of any team. The record's `time` is when it was found, and it does not fade.
const wits_memory *wt_senses_latest_body(const wt_senses *senses, uint32_t slot);

/// Its sight and its polling attend to this target before any other, until the next call. It may be zero.
void wt_senses_focus(wt_senses *senses, uint32_t slot, wits_actor target);

/// Whether a sound gets through to one who is busy with an enemy.
static inline bool wt_sound_startles(wits_sound_kind kind)
{
    return kind == WITS_SOUND_GUNSHOT || kind == WITS_SOUND_EXPLOSION;
}

/// Until that time it has all that it needs of its focus: it does not look again, and hears only what
/// startles.
void wt_senses_absorb(wt_senses *senses, uint32_t slot, double time);
/// Marks its percepts of a sense as WITS_PERCEPT_HANDLED. A new sound or hit comes unmarked.
void wt_senses_handle(wt_senses *senses, uint32_t slot, wits_sense sense);

wits_mood wt_senses_mood(const wt_senses *senses, uint32_t slot);
void wt_senses_set_mood(wt_senses *senses, uint32_t slot, wits_mood mood);
/// What its emotions multiply its attack ranges by.
float wt_senses_attack_scale(const wt_senses *senses, uint32_t slot);
/// That of its sight, or 0.
float wt_senses_lose_range(const wt_senses *senses, uint32_t slot);
/// Null if it has none.
const wits_sight_def *wt_senses_sight(const wt_senses *senses, uint32_t slot);
/// The layers that its sight does not pass.
uint32_t wt_senses_sight_mask(const wt_senses *senses, uint32_t slot);

/// The places within `range` of a point at which its team keeps finding enemies, heaviest first. Returns how
/// many it gave.
uint32_t wt_senses_habits(const wt_senses *senses, uint32_t slot, wits_vec3 near_to, float range,
                          wits_habit *habits, uint32_t capacity);

// Requests. They wait with the worker, 0 outside a parallel loop, until wt_senses_gather.

/// Tells the allies within `range` what it remembers of the target. They learn it in the next step, get
/// WITS_EVENT_ALERTED if it is new to them, and do not pass it on.
void wt_senses_tell(wt_senses *senses, uint32_t worker, uint32_t slot, wits_actor target, float range);
/// A noise where it stands.
void wt_senses_noise(wt_senses *senses, uint32_t worker, uint32_t slot, wits_sound_kind kind, float loudness);
/// Takes the item, unless a lower slot does or it is gone. Either way it stops believing in it.
void wt_senses_collect(wt_senses *senses, uint32_t worker, uint32_t slot, wits_item item);

/// Carries out the requests in order of slot. Call it after the loop, in the same step. False when memory ran
/// out.
bool wt_senses_gather(wt_senses *senses);
