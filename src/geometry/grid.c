#include "geometry/grid.h"

#define GRID_PADDING 8
#define GRID_SAMPLES 512
#define GRID_FAR_AWAY 1e15f // its square is still finite

/// About four cells to a point, so that a sparse crowd seldom wraps onto itself.
static uint32_t grid_cell_bits(uint32_t count)
{
    return wt_highest_bit((uint64_t)count + 64) + 3;
}

bool wt_grid_reserve(wt_env *env, wt_grid *grid, uint32_t count)
{
    if (count <= grid->capacity && grid->starts)
        return true;
    count = wt_max_uint(count, grid->capacity + grid->capacity / 2);
    size_t padded = (size_t)count + GRID_PADDING;
    if (!WT_RESIZE(env, grid->ids, padded) || !WT_RESIZE(env, grid->x, padded) ||
        !WT_RESIZE(env, grid->y, padded) || !WT_RESIZE(env, grid->z, padded) ||
        !WT_RESIZE(env, grid->cells, padded) ||
        !WT_RESIZE(env, grid->starts, ((size_t)1 << grid_cell_bits(count)) + 2))
        return false;
    grid->capacity = count;
    return true;
}

/// Doubles whichever side wraps most, until the points fit or the cells are used up. As few as a kernel takes
/// at once get one cell.
static void shape_grid(wt_grid *grid, const wits_vec3 *points, const uint32_t *ids, uint32_t count)
{
    // The shape bears only on speed, so a sample of the points will do.
    wits_vec3 low = points[ids[0]], high = low;
    for (uint32_t i = 1, stride = count / GRID_SAMPLES + 1; i < count; i += stride) {
        low = wt_min3(low, points[ids[i]]);
        high = wt_max3(high, points[ids[i]]);
    }
    // Beyond a few times the count, more width is a stray point and no reason to starve the other side.
    float most = sqrtf((float)count) * 16;
    float across = wt_min((high.x - low.x) * (float)grid->per_metre + 2, most);
    float down = wt_min((high.z - low.z) * (float)grid->per_metre + 2, most);
    grid->columns = grid->rows = 1;
    for (uint32_t bits = count > GRID_PADDING ? grid_cell_bits(count) : 0;
         bits > 0 && (across > 1 || down > 1); bits--) {
        if (across >= down) {
            grid->columns *= 2;
            across *= 0.5f;
        } else {
            grid->rows *= 2;
            down *= 0.5f;
        }
    }
}

/// A counting sort. Counts go two places up, so that placing the points leaves each cell's start in place.
/// The grid is a copy, which the compiler need not read again after each store.
static void sort_into_cells(wt_grid grid, const wits_vec3 *points, const uint32_t *ids)
{
    uint32_t cell_count = grid.columns * grid.rows;
    memset(grid.starts, 0, ((size_t)cell_count + 2) * sizeof *grid.starts);
    for (uint32_t i = 0; i < grid.count; i++) {
        uint32_t column = wt_grid_line(points[ids[i]].x * grid.per_metre) & (grid.columns - 1);
        uint32_t row = wt_grid_line(points[ids[i]].z * grid.per_metre) & (grid.rows - 1);
        grid.starts[(grid.cells[i] = row * grid.columns + column) + 2]++;
    }
    for (uint32_t cell = 2, sum = 0; cell < cell_count + 2; cell++)
        grid.starts[cell] = sum += grid.starts[cell];
    for (uint32_t i = 0; i < grid.count; i++) {
        uint32_t id = ids[i], place = grid.starts[grid.cells[i] + 1]++;
        wits_vec3 point = points[id];
        grid.ids[place] = id;
        grid.x[place] = point.x;
        grid.y[place] = point.y;
        grid.z[place] = point.z;
    }
}

bool wt_grid_build(wt_env *env, wt_grid *grid, const wits_vec3 *points, const uint32_t *ids, uint32_t count,
                   float cell_size)
{
    grid->count = 0;
    if (count == 0)
        return true;
    if (!wt_grid_reserve(env, grid, count))
        return false;
    grid->count = count;
    grid->per_metre = 1 / cell_size;
    shape_grid(grid, points, ids, count);
    sort_into_cells(*grid, points, ids);
    for (uint32_t i = count; i < count + GRID_PADDING; i++) {
        grid->ids[i] = WT_NONE;
        grid->x[i] = grid->y[i] = grid->z[i] = GRID_FAR_AWAY;
    }
    return true;
}

void wt_grid_free(wt_env *env, wt_grid *grid)
{
    wt_free(env, grid->ids);
    wt_free(env, grid->x);
    wt_free(env, grid->y);
    wt_free(env, grid->z);
    wt_free(env, grid->cells);
    wt_free(env, grid->starts);
    *grid = (wt_grid){0};
}
