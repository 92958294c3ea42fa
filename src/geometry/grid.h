// Points sorted into square cells, seen from above, for finding those near a place.
//
// The grid wraps round like a torus, so its size follows the count of points and not their spread: one point
// 10 km away costs nothing. A walk therefore gives candidates, and the caller tests their distance.
//
//     for (wt_grid_walk walk = wt_grid_near(grid, center, radius); wt_grid_next(&walk);)
//         for (uint32_t i = walk.begin; i < walk.end; i++)
//             consider(grid->ids[i], grid->x[i], grid->y[i], grid->z[i]);
#pragma once

#include "base/array.h"
#include "base/math.h"

#define WT_GRID_FURTHEST 2e8f // m: a walk of this radius meets every point that a world can hold

/// A zeroed one is empty and ready.
typedef struct wt_grid {
    uint32_t count, capacity;
    // By cell, row after row, and within a cell as given. Eight items past `count` may be read, so a kernel
    // can load whole lanes; their coordinates are far from everything.
    uint32_t *ids;
    float *x, *y, *z;

    double per_metre;       // cells
    uint32_t columns, rows; // powers of two
    uint32_t *starts;       // of each cell, and the end of the last
    uint32_t *cells;        // of each point as given, while building
} wt_grid;

/// False when memory ran out. A build of at most `count` points then allocates nothing.
bool wt_grid_reserve(wt_env *env, wt_grid *grid, uint32_t count);
/// Indexes `points[ids[i]]` for each i below `count`. The result depends on its arguments alone. When memory
/// runs out it returns false, and the grid is empty.
bool wt_grid_build(wt_env *env, wt_grid *grid, const wits_vec3 *points, const uint32_t *ids, uint32_t count,
                   float cell_size);
void wt_grid_free(wt_env *env, wt_grid *grid);

/// The nearest whole number of cells, modulo 2^32. Adding 1.5 * 2^52 leaves that in the low bits, which takes
/// no conversion, and so no test of the range.
static inline uint32_t wt_grid_line(double cells)
{
    uint64_t bits;
    cells += 6755399441055744.0;
    memcpy(&bits, &cells, sizeof bits);
    return (uint32_t)bits;
}

typedef struct wt_grid_walk {
    uint32_t begin, end; // the present run of points
    const wt_grid *grid;
    uint32_t first_column, column_count;
    uint32_t row, rows_left;
    bool wrapped; // the row's run has a second piece, from column 0
} wt_grid_walk;

/// Meets every point within the square round the circle once, with some others.
static inline wt_grid_walk wt_grid_near(const wt_grid *grid, wt_vec2 center, float radius)
{
    wt_grid_walk walk = {.grid = grid};
    if (grid->count == 0)
        return walk;
    double x = center.x * grid->per_metre, z = center.z * grid->per_metre;
    double reach = wt_min(radius, WT_GRID_FURTHEST) * grid->per_metre;
    uint32_t left = wt_grid_line(x - reach), across = wt_grid_line(x + reach) - left + 1;
    walk.row = wt_grid_line(z - reach);
    uint32_t down = wt_grid_line(z + reach) - walk.row + 1;
    walk.first_column = left & (grid->columns - 1);
    walk.column_count = wt_min_uint(across, grid->columns);
    walk.rows_left = wt_min_uint(down, grid->rows);
    return walk;
}

static inline bool wt_grid_next(wt_grid_walk *walk)
{
    if (walk->rows_left == 0)
        return false;
    const wt_grid *grid = walk->grid;
    const uint32_t *starts = grid->starts + (size_t)(walk->row & (grid->rows - 1)) * grid->columns;
    uint32_t past = walk->first_column + walk->column_count;
    walk->begin = starts[walk->wrapped ? 0 : walk->first_column];
    walk->end = starts[walk->wrapped ? past - grid->columns : wt_min_uint(past, grid->columns)];
    walk->wrapped = !walk->wrapped && past > grid->columns;
    if (!walk->wrapped) {
        walk->row++;
        walk->rows_left--;
    }
    return true;
}
