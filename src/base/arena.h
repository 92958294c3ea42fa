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
