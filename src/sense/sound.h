// How a sound gets to a listener: straight through the walls, or round them.
#pragma once

#include "sense/scan.h"

/// All that can be told without a ray. `candidate->other` is the listener, and `amount` the volume at the
/// source as the listener's sensitivity and the background noise leave it.
wits_verdict wt_sound_judge(const wt_senses *senses, const wt_sound *sound, uint32_t listener,
                            wt_candidate *candidate);
wits_ray wt_sound_ray(const wt_senses *senses, const wt_sound *sound, uint32_t listener);

/// Sets each listener's `through` for the direct path; with the game's own rays it has been set already. A
/// path too quiet to be heard may be given 0. Returns how far a flood must go to find any louder detour, or
/// 0.
float wt_sound_go_straight(const wt_senses *senses, const wt_sound *sound, wt_candidate *listeners,
                           uint32_t count);
/// Begins a flood as far as the sound's `reach`. False if it needs none, or is off the navmesh.
bool wt_sound_begin_flood(const wt_senses *senses, const wt_sound *sound, wt_distance_field *field);
/// Takes the detour over a finished flood where that is the louder, and leaves its `distance`, `through`
/// and `via`. Returns for how many listeners it tried.
uint32_t wt_sound_go_round(const wt_senses *senses, const wt_sound *sound, const wt_distance_field *field,
                           wt_candidate *listeners, uint32_t count);

// hearing.c

/// Adds as candidates up to `most` who might hear the sound, from its `next_slot` on, and takes some of their
/// attention. It moves `next_slot` on, or back to 0 after the last. If the sound comes `again`, it leaves out
/// those who have heard it.
void wt_gather_listeners(wt_senses *senses, wt_sense_worker *worker, wt_sound *sound, uint32_t most,
                         bool again);
/// Those for whom it is loud enough hear it, and the rest get their attention back. With `flooding`, so do
/// those for whom a detour may yet be louder.
void wt_hear_sound(wt_senses *senses, const wt_sound *sound, const wt_candidate *listeners, uint32_t count,
                   bool flooding);

static inline const wits_hearing_def *wt_hearing_of(const wt_senses *senses, uint32_t slot)
{
    return &wt_sensors_of(senses, slot)->settings.hearing;
}

/// The six sensitivities, by kind of sound.
static inline float wt_sensitivity(const wits_hearing_def *def, wits_sound_kind kind)
{
    const float by_kind[WT_SOUND_KINDS] = {def->gunshot, def->footsteps,   def->explosion,
                                           def->voice,   def->environment, def->other};
    return by_kind[kind];
}

static inline float wt_sound_volume(const wits_hearing_def *def, const wt_candidate *candidate)
{
    return candidate->amount * (float)wt_exp(-def->falloff * candidate->distance) * candidate->through;
}

/// How far a sound of that volume goes before it has fallen to `least`, up to `most`.
static inline float wt_sound_reach(float volume, float least, float falloff, float most)
{
    float fall = (float)wt_log((double)volume / least);
    return fall < 0 ? -1 : fall < falloff * most ? fall / falloff : most;
}
