// Who is where: arrays indexed by an actor's slot, which stays the same for its life. Other parts keep their
// own arrays by the same slots. Slots are used again, so state that names another actor keeps its handle, and
// asks wt_actors_find whether it is still there.
#pragma once

#include "base/lasting.h"
#include "geometry/grid.h"

#include <wits/actor.h>

extern const wits_table wt_actor_table;

enum {
    WT_ACTOR_INVISIBLE = 1,
    WT_ACTOR_IMMORTAL = 2,
    WT_ACTOR_PLAYER = 4,
    WT_ACTOR_LEAVING = 8, // destroyed inside a callback; it goes when the phase ends
};

typedef struct wt_body {
    uint64_t tags; // a bit for each of `tag_names`
    float radius, height;
    float health, full_health; // it is dead at 0
    uint8_t team, layer, flags;
    uint8_t tier; // see wt_actor_tier
    uint8_t unused[4];
} wt_body;

/// Start it as `{.env = env, .pool.kind = WT_HANDLE_ACTOR}`.
typedef struct wt_actors {
    wt_env *env;
    wt_pool pool;
    uint32_t capacity; // of the arrays below, and of those of every other part
    uint64_t created;  // how many ever were: it numbers their random streams

    wits_vec3 *positions; // of the feet
    wits_vec3 *velocities;
    wt_vec2 *facings; // of unit length
    wt_body *bodies;
    wits_random *randoms;
    uint64_t *user_data;
    wt_name *names;

    wt_names team_names, tag_names;
    uint64_t hostile[WITS_MAX_TEAMS], allied[WITS_MAX_TEAMS]; // of each team, a bit for each other

    float tier_slowdowns[2]; // of tiers 1 and 2; the senses set them, and the tiers, in each step

    // Made by wt_actors_index, and good until an actor moves, comes or goes.
    wt_indices slots; // of all actors, rising
    wt_grid grid;     // of the same, with cells of WT_ACTOR_CELL
} wt_actors;

#define WT_ACTOR_CELL 4.0f

/// False when memory ran out.
bool wt_actors_reserve(wt_actors *actors, uint32_t capacity);
/// `def` has been checked, and there is room for one more than the span of the pool.
wits_status wt_actors_add(wt_actors *actors, const wits_actor_def *def, uint64_t seed, uint32_t *slot,
                          wits_error *error);
/// Takes all but the profile, the place and the facing. Health keeps its share of the full health.
wits_status wt_actors_set(wt_actors *actors, uint32_t slot, const wits_actor_def *def, wits_error *error);
void wt_actors_get(const wt_actors *actors, uint32_t slot, wits_actor_def *def);
/// Turns it to look that way, seen from above. A direction of no length changes nothing.
void wt_actors_face(wt_actors *actors, uint32_t slot, wits_vec3 direction);
void wt_actors_remove(wt_actors *actors, uint32_t slot);
/// Forgets everyone, whatever state a failed load has left.
void wt_actors_clear(wt_actors *actors);
/// Never allocates.
void wt_actors_index(wt_actors *actors);

/// The number of a team, which is added if it is new.
wits_status wt_actors_team(wt_actors *actors, const char *name, uint32_t *team, wits_error *error);
void wt_actors_set_stance(wt_actors *actors, uint32_t team, uint32_t other, wits_stance stance);
/// The mask of a list such as "thief, loud", whose tags are added if they are new. "" gives 0.
wits_status wt_actors_tags(wt_actors *actors, const char *list, uint64_t *mask, wits_error *error);
/// The same without adding: unknown tags have no bit.
uint64_t wt_actors_known_tags(const wt_actors *actors, const char *list);
/// The reverse, into WITS_NAME_SIZE bytes.
void wt_actors_list_tags(const wt_actors *actors, uint64_t mask, char *list);
/// Adds a tag to such a list, if it fits.
bool wt_append_tag(char *list, const char *tag);
wits_color wt_team_color(const wt_actors *actors, uint32_t team);
/// The slot of the first actor of that name, or a failure with a suggestion.
wits_status wt_actors_named(const wt_actors *actors, const char *name, uint32_t *slot, wits_error *error);

/// Reserve room before a load, and clear the actors if it fails.
void wt_actors_archive(wt_archive *archive, wt_actors *actors);
/// All but the pool, which a load has read, and made room for, among actors that were cleared.
void wt_actors_lasting(wt_keep *keep, wt_actors *actors);
void wt_actors_archive_teams(wt_archive *archive, wt_actors *actors);
void wt_actors_draw(const wt_actors *actors, uint32_t selected, wits_drawing *drawing);
void wt_actors_free(wt_actors *actors);

static inline uint32_t wt_actors_span(const wt_actors *actors)
{
    return wt_pool_span(&actors->pool);
}

static inline bool wt_actor_exists(const wt_actors *actors, uint32_t slot)
{
    return wt_pool_alive(&actors->pool, slot);
}

/// Zero for WT_NONE.
static inline wits_actor wt_actor_handle(const wt_actors *actors, uint32_t slot)
{
    return slot == WT_NONE ? 0 : wt_pool_handle(&actors->pool, slot);
}

/// The slot, or WT_NONE if it is gone.
static inline uint32_t wt_actors_find(const wt_actors *actors, wits_actor actor)
{
    return wt_pool_find(&actors->pool, actor);
}

static inline bool wt_actor_dead(const wt_actors *actors, uint32_t slot)
{
    return actors->bodies[slot].health <= 0;
}

#define WT_TIERS 3

/// Its level of detail: 0 near a player, and for everyone while tiers are off; 1 further away; 2 far away.
static inline uint32_t wt_actor_tier(const wt_actors *actors, uint32_t slot)
{
    return actors->bodies[slot].tier;
}

/// How many times as long the intervals of a tier are. It is 1 or more.
static inline float wt_tier_slowdown(const wt_actors *actors, uint32_t tier)
{
    return tier ? wt_max(actors->tier_slowdowns[tier > 1], 1) : 1;
}

static inline float wt_actor_slowdown(const wt_actors *actors, uint32_t slot)
{
    return wt_tier_slowdown(actors, wt_actor_tier(actors, slot));
}

static inline bool wt_actors_hostile(const wt_actors *actors, uint32_t slot, uint32_t other)
{
    return actors->hostile[actors->bodies[slot].team] >> actors->bodies[other].team & 1;
}

static inline bool wt_actors_allied(const wt_actors *actors, uint32_t slot, uint32_t other)
{
    return actors->allied[actors->bodies[slot].team] >> actors->bodies[other].team & 1;
}
