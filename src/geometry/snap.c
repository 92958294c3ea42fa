#include "geometry/snap.h"

#include "base/sort.h"

typedef WT_ARRAY(wt_snapped_edge) snapped_pieces;

static uint64_t snap_key(wt_point p)
{
    return (uint64_t)(uint32_t)(p.x + WT_LATTICE_LIMIT) << 32 | (uint32_t)(p.z + WT_LATTICE_LIMIT);
}

// Sweeps along x, so that only segments that overlap that way are compared.
static bool add_crossing_points(wt_arena *arena, const wt_segment *segments, uint32_t count, wt_keys *points)
{
    uint64_t *order = WT_TAKE(arena, uint64_t, count);
    if (!order)
        return false;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (uint64_t)(wt_min_int(segments[i].from.x, segments[i].to.x) + WT_LATTICE_LIMIT) << 32 | i;
    wt_sort_keys(order, count);
    for (uint32_t i = 0; i < count; i++) {
        wt_point a = segments[(uint32_t)order[i]].from, b = segments[(uint32_t)order[i]].to;
        uint64_t end = (uint64_t)(wt_max_int(a.x, b.x) + WT_LATTICE_LIMIT) << 32;
        int32_t low = wt_min_int(a.z, b.z), high = wt_max_int(a.z, b.z);
        for (uint32_t j = i + 1; j < count && order[j] < end; j++) {
            wt_point c = segments[(uint32_t)order[j]].from, d = segments[(uint32_t)order[j]].to;
            if (wt_max_int(c.z, d.z) <= low || wt_min_int(c.z, d.z) >= high || !wt_segments_cross(a, b, c, d))
                continue;
            if (!wt_arena_push(arena, points, snap_key(wt_crossing(a, b, c, d))))
                return false;
        }
    }
    return true;
}

static bool find_hot_pixels(wt_arena *arena, const wt_segment *segments, uint32_t count, wt_snapped *snapped)
{
    wt_keys keys = {0};
    if (!wt_arena_reserve(arena, &keys, (uint64_t)count * 2 + 1))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        keys.items[keys.count++] = snap_key(segments[i].from);
        if (i + 1 == count || !wt_same_point(segments[i].to, segments[i + 1].from))
            keys.items[keys.count++] = snap_key(segments[i].to);
    }
    if (!add_crossing_points(arena, segments, count, &keys))
        return false;
    wt_sort_keys(keys.items, keys.count);
    snapped->points = WT_TAKE(arena, wt_point, (size_t)keys.count + 4);
    if (!snapped->points)
        return false;
    for (uint32_t i = 0; i < keys.count; i++)
        if (i == 0 || keys.items[i] != keys.items[i - 1])
            snapped->points[snapped->point_count++] =
                (wt_point){(int32_t)(keys.items[i] >> 32) - WT_LATTICE_LIMIT,
                           (int32_t)(uint32_t)keys.items[i] - WT_LATTICE_LIMIT};
    return true;
}

static uint32_t first_pixel_from(const wt_snapped *snapped, wt_point p)
{
    uint64_t key = snap_key(p);
    uint32_t first = 0;
    for (uint32_t left = snapped->point_count; left > 1; left -= left / 2)
        first += snap_key(snapped->points[first + left / 2 - 1]) < key ? left / 2 : 0;
    return first;
}

// Bends a segment through every hot pixel that it meets. `met` has room for all the points.
static bool route_segment(wt_arena *arena, const wt_snapped *snapped, wt_segment segment, uint64_t *met,
                          snapped_pieces *pieces)
{
    wt_point a = segment.from, b = segment.to;
    int32_t low = wt_min_int(a.z, b.z), high = wt_max_int(a.z, b.z), right = wt_max_int(a.x, b.x);
    uint32_t count = 0;
    for (uint32_t i = first_pixel_from(snapped, (wt_point){wt_min_int(a.x, b.x), low});
         i < snapped->point_count && snapped->points[i].x <= right; i++) {
        wt_point p = snapped->points[i];
        if ((uint32_t)(p.z - low) > (uint32_t)(high - low) || !wt_meets_pixel(a, b, p))
            continue;
        // The pixels form a staircase, so the steps from its start put them in order.
        int32_t steps = wt_max_int(p.x - a.x, a.x - p.x) + wt_max_int(p.z - a.z, a.z - p.z);
        met[count++] = (uint64_t)steps << 32 | i;
    }
    wt_sort_keys(met, count);
    for (uint32_t i = 1; i < count; i++) {
        uint32_t from = (uint32_t)met[i - 1], to = (uint32_t)met[i];
        wt_snapped_edge piece = {wt_min_uint(from, to), wt_max_uint(from, to),
                                 from < to ? segment.rise : -segment.rise, segment.tag};
        if (!wt_arena_push(arena, pieces, piece))
            return false;
    }
    return true;
}

// Sorts the pieces by their ends, and adds up those that coincide.
static bool join_snapped_pieces(wt_arena *arena, const snapped_pieces *pieces, wt_snapped *snapped)
{
    uint32_t *ends = WT_TAKE_ZEROED(arena, uint32_t, (size_t)snapped->point_count + 1);
    uint64_t *order = WT_TAKE(arena, uint64_t, pieces->count);
    if (!ends || !order || !wt_arena_reserve(arena, &snapped->edges, (uint64_t)pieces->count + 1))
        return false;
    for (uint32_t i = 0; i < pieces->count; i++)
        ends[pieces->items[i].from + 1]++;
    for (uint32_t p = 0; p < snapped->point_count; p++)
        ends[p + 1] += ends[p];
    for (uint32_t i = 0; i < pieces->count; i++)
        order[ends[pieces->items[i].from]++] = (uint64_t)pieces->items[i].to << 32 | i;
    for (uint32_t p = 0, first = 0; p < snapped->point_count; first = ends[p++]) {
        wt_sort_keys(order + first, ends[p] - first);
        for (uint32_t i = first; i < ends[p]; i++) {
            wt_snapped_edge piece = pieces->items[(uint32_t)order[i]];
            if (i > first && order[i] >> 32 == order[i - 1] >> 32) {
                wt_snapped_edge same = snapped->edges.items[--snapped->edges.count];
                piece.rise += same.rise;
                piece.tag = wt_min_uint(piece.tag, same.tag);
            }
            snapped->edges.items[snapped->edges.count++] = piece;
        }
    }
    return true;
}

bool wt_snap_round(wt_arena *arena, const wt_segment *segments, uint32_t count, wt_snapped *snapped)
{
    *snapped = (wt_snapped){0};
    if (!find_hot_pixels(arena, segments, count, snapped))
        return false;
    snapped_pieces pieces = {0};
    uint64_t *met = WT_TAKE(arena, uint64_t, snapped->point_count);
    if (!met || !wt_arena_reserve(arena, &pieces, (uint64_t)count + count / 2))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!route_segment(arena, snapped, segments[i], met, &pieces))
            return false;
    return join_snapped_pieces(arena, &pieces, snapped);
}
