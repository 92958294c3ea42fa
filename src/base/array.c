#include "base/array.h"

bool wt_array_grow(wt_env *env, void *items, uint32_t *capacity, uint64_t wanted, size_t item_size)
{
    if (wanted >= WT_NONE)
        return false;
    uint64_t room = (uint64_t)*capacity + *capacity / 2 + 4;
    if (room < wanted || room >= WT_NONE)
        room = wanted;
    if (!wt_resize(env, items, (size_t)room, item_size))
        return false;
    *capacity = (uint32_t)room;
    return true;
}
