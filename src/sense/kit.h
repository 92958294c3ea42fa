// An actor's settings for all of its senses. Actors with equal settings share one kit.
#pragma once

#include "actor/actors.h"

#include <wits/environment.h>
#include <wits/item.h>
#include <wits/memory.h>

extern const wits_table wt_sight_table, wt_hearing_table, wt_touch_table, wt_poll_table, wt_item_sense_table,
    wt_footsteps_table, wt_memory_table, wt_emotion_table, wt_interest_table, wt_item_table, wt_team_table,
    wt_senses_table, wt_environment_table, wt_zone_table;

/// The first five have the numbers of their senses.
typedef enum wt_kit_part {
    WT_KIT_SIGHT,
    WT_KIT_HEARING,
    WT_KIT_TOUCH,
    WT_KIT_POLL,
    WT_KIT_ITEMS,
    WT_KIT_FOOTSTEPS,
    WT_KIT_MEMORY,
    WT_KIT_EMOTION,
    WT_KIT_PARTS,
} wt_kit_part;

#define WT_MAX_IMPORTANCE 1e6f

typedef struct wt_interest {
    uint32_t tag; // a word
    wits_interest_def def;
} wt_interest;

/// It is compared as bytes, so it has no padding, and a part that it lacks holds the defaults.
typedef struct wt_kit_settings {
    uint32_t has; // a bit for each part
    float importance;
    wits_sight_def sight;
    wits_hearing_def hearing;
    wits_touch_def touch;
    wits_poll_def poll;
    wits_item_sense_def items;
    wits_footsteps_def footsteps;
    wits_memory_def memory;
    wits_emotion_def emotion;
    uint32_t interest_count;
    wt_interest interests[WITS_MAX_INTERESTS];
} wt_kit_settings;

typedef struct wt_kit {
    uint32_t users; // with none, its place is free; but kit 0, which has nothing, always stays
    float half_field, cos_half_field; // of sight with its periphery; the angle is in degrees
    uint64_t hash;
    uint64_t sight_tags, poll_tags;
    wt_kit_settings set;
} wt_kit;

typedef struct wt_kits {
    WT_ARRAY(wt_kit) list;
    wt_keys hashes;               // of each kit that is in use, or 0; apart, so that a search is quick
    uint32_t users[WT_KIT_PARTS]; // actors that have each part
} wt_kits;

typedef struct wt_kit_member {
    const char *key;
    const wits_table *table;
    size_t offset; // in wt_kit_settings
} wt_kit_member;

extern const wt_kit_member wt_kit_members[WT_KIT_PARTS];

static inline bool wt_kit_has(const wt_kit_settings *settings, wt_kit_part part)
{
    return settings->has >> part & 1;
}

static inline void *wt_kit_def(const wt_kit_settings *settings, wt_kit_part part)
{
    return (char *)settings + wt_kit_members[part].offset;
}

/// No part at all.
void wt_kit_settings_init(wt_kit_settings *settings);
/// Checks a caller's definition and takes it. Null takes the part away.
wits_status wt_kit_set_part(wt_kit_settings *settings, wt_kit_part part, const void *def, wits_error *error);
/// The same for an interest, which brings the sense of items with it.
wits_status wt_kit_set_interest(wt_kit_settings *settings, uint32_t tag, const wits_interest_def *def,
                                wits_error *error);

/// False when memory ran out.
bool wt_kits_init(wt_kits *kits, wt_actors *actors);
/// Finds or makes the kit with these settings. It has no more users than before until wt_kits_use.
wits_status wt_kits_find(wt_kits *kits, wt_actors *actors, const wt_kit_settings *settings, uint32_t *index,
                         wits_error *error);
/// Counts one user more, or for a `change` of -1 one fewer.
void wt_kits_use(wt_kits *kits, uint32_t index, int32_t change);
/// A load leaves them with no users.
void wt_kits_archive(wt_archive *archive, wt_kits *kits, wt_actors *actors);
void wt_kits_free(wt_env *env, wt_kits *kits);
