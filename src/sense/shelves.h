// Where percepts and memories are kept: one array for the world, in which each actor has a run of each while
// it knows anything. Where a run lies changes no result, and is not saved.
#pragma once

#include "base/array.h"

#include <wits/memory.h>

typedef union wt_record {
    wits_percept percept;
    wits_memory memory;
    uint32_t next_free;
} wt_record;

_Static_assert(sizeof(wt_record) == sizeof(wits_percept) && sizeof(wt_record) == sizeof(wits_memory),
               "a run of records is read as an array of either");

/// A zeroed one is empty.
typedef struct wt_shelf {
    uint32_t first, count;
    uint32_t capacity; // a power of two, or 0
} wt_shelf;

/// A zeroed one is ready.
typedef struct wt_shelves {
    WT_ARRAY(wt_record) records;
    uint32_t free_runs[32]; // by the logarithm of their capacity: the first record plus one, or 0
} wt_shelves;

bool wt_shelf_grow(wt_env *env, wt_shelves *shelves, wt_shelf *shelf, uint32_t wanted);
/// Empties the shelf, and hands its room back.
void wt_shelf_release(wt_shelves *shelves, wt_shelf *shelf);
/// Keeps the order of the rest.
void wt_shelf_remove(wt_shelves *shelves, wt_shelf *shelf, uint32_t index);
/// Takes all room back at once. The caller zeroes every shelf.
void wt_shelves_reset(wt_shelves *shelves);

/// False when memory ran out. It may move every record, so it is never called from a parallel loop.
static inline bool wt_shelf_reserve(wt_env *env, wt_shelves *shelves, wt_shelf *shelf, uint32_t wanted)
{
    return wanted <= shelf->capacity || wt_shelf_grow(env, shelves, shelf, wanted);
}

static inline wt_record *wt_shelf_records(const wt_shelves *shelves, const wt_shelf *shelf)
{
    return shelves->records.items + shelf->first;
}
