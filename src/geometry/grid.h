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

/// A zeroed one is empty and ready.
typedef struct wt_grid {
    uint32_t count, capacity;
    // By cell, row after row, and within a cell as given. Eight items past `count` may be read, so a kernel
    // can load whole lanes; their coordinates are far from everything.
    uint32_t *ids;
    float *x, *y, *z;

    float per_metre;        // cells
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

/// A column or a row, before it wraps. It has only to rise with the coordinate, which is cheaper than a floor.
static inline uint32_t wt_grid_line(float coordinate, float per_metre)
{
    float cells = wt_clamp(coordinate * per_metre, -1e9f, 1e9f);
    return (uint32_t)((int32_t)cells - (cells < 0));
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
    uint32_t x = wt_grid_line(center.x - radius, grid->per_metre);
    uint32_t z = wt_grid_line(center.z - radius, grid->per_metre);
    uint32_t across = wt_grid_line(center.x + radius, grid->per_metre) - x + 1;
    uint32_t down = wt_grid_line(center.z + radius, grid->per_metre) - z + 1;
    walk.first_column = x & (grid->columns - 1);
    walk.column_count = wt_min_uint(across, grid->columns);
    walk.row = z;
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
