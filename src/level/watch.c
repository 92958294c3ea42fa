// Stamps on what a level holds, and the watchers that compare them.
#include "base/sort.h"
#include "level/internal.h"

static bool lengthen_marks(wt_env *env, wt_level_marks *marks, uint32_t count)
{
    if (!wt_array_reserve(env, &marks->slots, count))
        return false;
    while (marks->slots.count < count)
        marks->slots.items[marks->slots.count++] = (wt_level_mark){0, wt_no_bounds()};
    return true;
}

static void replace_mark(wt_level_marks *marks, uint32_t slot, wt_level_mark mark)
{
    marks->sum += mark.stamp - marks->slots.items[slot].stamp;
    marks->slots.items[slot] = mark;
}

bool wt_level_reserve_marks(wits_level *level, wt_level_part part, const wt_pool *pool, uint32_t extra)
{
    return lengthen_marks(level->env, &level->marks[part], wt_pool_span(pool) + extra);
}

void wt_level_set_mark(wits_level *level, wt_level_part part, uint32_t slot, uint64_t hash,
                       wits_bounds bounds)
{
    uint64_t stamp = wt_bounds_empty(bounds) ? 0 : wt_scramble(hash + slot) | 1;
    replace_mark(&level->marks[part], slot, (wt_level_mark){stamp, bounds});
}

uint64_t wt_level_hash_def(const wits_table *table, const void *def, uint64_t salt)
{
    wt_archive hasher = wt_hash_begin();
    wt_archive_int(&hasher, &salt);
    wt_archive_def(&hasher, table, (void *)def);
    return wt_scramble(hasher.hash);
}

uint64_t wt_level_static_stamp(const wits_level *level)
{
    return level->static_hash;
}

bool wt_level_watch_reserve(wt_env *env, wt_level_marks *seen, const wits_level *level, wt_level_part part)
{
    return lengthen_marks(env, seen, level->marks[part].slots.count);
}

bool wt_level_next_change(const wits_level *level, wt_level_part part, wt_level_marks *seen,
                          wt_level_change *change)
{
    const wt_level_marks *marks = &level->marks[part];
    for (uint32_t slot = change->next; slot < seen->slots.count && seen->sum != marks->sum; slot++) {
        wt_level_mark now = {0, wt_no_bounds()};
        if (slot < marks->slots.count)
            now = marks->slots.items[slot];
        if (now.stamp == seen->slots.items[slot].stamp)
            continue;
        *change = (wt_level_change){slot, seen->slots.items[slot].bounds, now.bounds, slot + 1};
        replace_mark(seen, slot, now);
        return true;
    }
    return false;
}

bool wt_level_watch_catch_up(wt_env *env, wt_level_marks *seen, const wits_level *level, wt_level_part part)
{
    if (!wt_level_watch_reserve(env, seen, level, part))
        return false;
    wt_level_change change = {0};
    while (wt_level_next_change(level, part, seen, &change))
        continue;
    return true;
}

void wt_level_watch_archive(wt_archive *archive, wt_env *env, wt_level_marks *seen)
{
    // Empty slots at the end tell only how large a pool once was, which a rollback does not undo.
    uint32_t count = seen->slots.count;
    while (count > 0 && seen->slots.items[count - 1].stamp == 0)
        count--;
    count = wt_archive_count(archive, count, sizeof(uint64_t));
    if (wt_loading(archive)) {
        seen->slots.count = 0;
        seen->sum = 0;
        if (!wt_archive_allocated(archive, lengthen_marks(env, seen, count)))
            return;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        wt_level_mark mark = seen->slots.items[slot];
        wt_archive_int(archive, &mark.stamp);
        if (mark.stamp) {
            wt_archive_vec3(archive, &mark.bounds.min);
            wt_archive_vec3(archive, &mark.bounds.max);
        }
        if (wt_loading(archive))
            replace_mark(seen, slot, mark);
    }
}

void wt_level_watch_free(wt_env *env, wt_level_marks *seen)
{
    wt_array_free(env, &seen->slots);
    seen->sum = 0;
}
