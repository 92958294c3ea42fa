#include "sense/shelves.h"

bool wt_shelf_grow(wt_env *env, wt_shelves *shelves, wt_shelf *shelf, uint32_t wanted)
{
    if (wanted > 1u << 30)
        return false;
    uint32_t size_class = wt_highest_bit((wanted - 1) | 1) + 1;
    wt_shelf grown = {shelves->records.count, shelf->count, 1u << size_class};
    if (shelves->free_runs[size_class]) {
        grown.first = shelves->free_runs[size_class] - 1;
        shelves->free_runs[size_class] = shelves->records.items[grown.first].next_free;
    } else if (!wt_array_resize(env, &shelves->records, (uint64_t)grown.first + grown.capacity)) {
        return false;
    }
    memcpy(wt_shelf_records(shelves, &grown), wt_shelf_records(shelves, shelf),
           shelf->count * sizeof(wt_record));
    wt_shelf_release(shelves, shelf);
    *shelf = grown;
    return true;
}

void wt_shelf_release(wt_shelves *shelves, wt_shelf *shelf)
{
    if (shelf->capacity == 0)
        return;
    uint32_t *head = &shelves->free_runs[wt_lowest_bit(shelf->capacity)];
    wt_shelf_records(shelves, shelf)->next_free = *head;
    *head = shelf->first + 1;
    *shelf = (wt_shelf){0};
}

void wt_shelf_remove(wt_shelves *shelves, wt_shelf *shelf, uint32_t index)
{
    wt_record *record = wt_shelf_records(shelves, shelf) + index;
    shelf->count--;
    memmove(record, record + 1, (shelf->count - index) * sizeof *record);
}

void wt_shelves_reset(wt_shelves *shelves)
{
    shelves->records.count = 0;
    memset(shelves->free_runs, 0, sizeof shelves->free_runs);
}
