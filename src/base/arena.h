// Scratch memory that is handed out in order and taken back all at once.
#pragma once

#include "base/env.h"

/// Start it as `{.env = env}`. It serves one thread.
typedef struct wt_arena {
    wt_env *env;
    struct wt_arena_block *first, *current;
    size_t used; // bytes of the current block
} wt_arena;

/// Room for `count` items, not zeroed, aligned as by malloc; or null. It never moves.
void *wt_arena_take(wt_arena *arena, size_t count, size_t item_size);
void *wt_arena_take_zeroed(wt_arena *arena, size_t count, size_t item_size);

/// Takes everything back and keeps the blocks, so the same work done again allocates nothing.
void wt_arena_reset(wt_arena *arena);
void wt_arena_free(wt_arena *arena);

#define WT_TAKE(arena, type, count) ((type *)wt_arena_take(arena, count, sizeof(type)))
#define WT_TAKE_ZEROED(arena, type, count) ((type *)wt_arena_take_zeroed(arena, count, sizeof(type)))

bool wt_arena_grow(wt_arena *arena, void *items, uint32_t *capacity, uint64_t wanted, size_t item_size);

/// As wt_array_reserve and wt_array_push, for a WT_ARRAY that lives in an arena. New room is not zeroed.
#define wt_arena_reserve(arena, array, wanted)                                                               \
    (((array)->items && (uint64_t)(wanted) <= (array)->capacity) ||                                          \
     wt_arena_grow(arena, &(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

#define wt_arena_push(arena, array, ...)                                                                     \
    (wt_arena_reserve(arena, array, (uint64_t)(array)->count + 1) &&                                         \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))
