// Generational handles. A pool hands out slots; its owner keeps the data in arrays indexed by slot.
#pragma once

#include "base/archive.h"

/// A handle carries its kind, so that one passed where another is wanted is refused.
typedef enum wt_handle_kind {
    WT_HANDLE_ACTOR = 1,
    WT_HANDLE_OBJECT,
    WT_HANDLE_OBSTACLE,
    WT_HANDLE_LINK,
    WT_HANDLE_VOLUME,
    WT_HANDLE_TRIGGER,
    WT_HANDLE_LISTENER,
    WT_HANDLE_ITEM,
    WT_HANDLE_ZONE,
    WT_HANDLE_GROUP,
    WT_HANDLE_ROUTE,
    WT_HANDLE_CAR,
    WT_HANDLE_MIND,
} wt_handle_kind;

/// Start it as `{.kind = ...}`.
typedef struct wt_pool {
    wt_handle_kind kind;
    wt_indices generations; // of each slot ever used; odd while the slot is alive
    wt_indices free_slots;
    uint32_t alive;
} wt_pool;

/// A slot, or WT_NONE when memory ran out. It is at most the old wt_pool_span, so an owner that makes room
/// for one more than that beforehand has nothing to undo.
uint32_t wt_pool_take(wt_env *env, wt_pool *pool);
/// Never allocates.
void wt_pool_release(wt_pool *pool, uint32_t slot);
void wt_pool_free(wt_env *env, wt_pool *pool);
void wt_pool_archive(wt_archive *archive, wt_env *env, wt_pool *pool);

/// One more than the highest slot ever used.
static inline uint32_t wt_pool_span(const wt_pool *pool)
{
    return pool->generations.count;
}

static inline bool wt_pool_alive(const wt_pool *pool, uint32_t slot)
{
    return slot < pool->generations.count && (pool->generations.items[slot] & 1);
}

/// The handle of a living slot: 8 bits of kind, 24 of generation and 32 of slot.
static inline uint64_t wt_pool_handle(const wt_pool *pool, uint32_t slot)
{
    return (uint64_t)pool->kind << 56 | (uint64_t)pool->generations.items[slot] << 32 | slot;
}

/// The slot that a handle names, or WT_NONE.
static inline uint32_t wt_pool_find(const wt_pool *pool, uint64_t handle)
{
    uint32_t slot = (uint32_t)handle;
    return wt_pool_alive(pool, slot) && wt_pool_handle(pool, slot) == handle ? slot : WT_NONE;
}

/// The same, failing with WITS_STALE_HANDLE and a message that calls the thing `noun`.
wits_status wt_pool_resolve(const wt_pool *pool, uint64_t handle, const char *noun, uint32_t *slot,
                            wits_error *error);

/// Lists the living as a public call does. A null pool is an empty one.
void wt_pool_list(const wt_pool *pool, uint64_t *handles, uint32_t capacity, uint32_t *count);

/// Finds the first living slot whose item has that name at `name_offset`, or fails with a suggestion. Nothing
/// is called "".
wits_status wt_pool_find_named(const wt_pool *pool, const void *items, size_t stride, size_t name_offset,
                               const char *noun, const char *name, uint64_t *handle, wits_error *error);
