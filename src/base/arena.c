#include "base/arena.h"

enum {
    ARENA_ALIGNMENT = 16,
    ARENA_LEAST_BLOCK = 64 * 1024,
};

// Its room follows it, at ARENA_ALIGNMENT bytes.
typedef struct wt_arena_block {
    struct wt_arena_block *next;
    size_t room;
} wt_arena_block;

// Moves on to the next block, first putting a new one there if it is missing or too small.
static bool advance_arena(wt_arena *arena, size_t bytes)
{
    wt_arena_block **next = arena->current ? &arena->current->next : &arena->first;
    if (!*next || (*next)->room < bytes) {
        size_t room = bytes + bytes / 4 + ARENA_LEAST_BLOCK;
        wt_arena_block *block = wt_alloc_raw(arena->env, 1, ARENA_ALIGNMENT + room);
        if (!block)
            return false;
        *block = (wt_arena_block){*next ? (*next)->next : NULL, room};
        wt_free(arena->env, *next);
        *next = block;
    }
    arena->current = *next;
    arena->used = 0;
    return true;
}

void *wt_arena_take(wt_arena *arena, size_t count, size_t item_size)
{
    if (item_size && count > (SIZE_MAX / 4) / item_size)
        return NULL;
    size_t bytes = (count * item_size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    bool fits = arena->current && bytes <= arena->current->room - arena->used;
    if (!fits && !advance_arena(arena, bytes))
        return NULL;
    void *memory = (char *)arena->current + ARENA_ALIGNMENT + arena->used;
    arena->used += bytes;
    return memory;
}

void *wt_arena_take_zeroed(wt_arena *arena, size_t count, size_t item_size)
{
    void *memory = wt_arena_take(arena, count, item_size);
    if (memory)
        memset(memory, 0, count * item_size);
    return memory;
}

void wt_arena_reset(wt_arena *arena)
{
    arena->current = NULL;
    arena->used = 0;
}

void wt_arena_free(wt_arena *arena)
{
    while (arena->first) {
        wt_arena_block *block = arena->first;
        arena->first = block->next;
        wt_free(arena->env, block);
    }
    wt_arena_reset(arena);
}

bool wt_arena_grow(wt_arena *arena, void *items, uint32_t *capacity, uint64_t wanted, size_t item_size)
{
    uint64_t room = (uint64_t)*capacity * 2 + 16;
    room = room > wanted ? room : wanted;
    void *old, *fresh = room < UINT32_MAX ? wt_arena_take(arena, (size_t)room, item_size) : NULL;
    if (!fresh)
        return false;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(fresh, old, *capacity * item_size);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = (uint32_t)room;
    return true;
}
