#include "bake/raster.h"

#include "base/sort.h"

enum {
    ROW_BLOCK = 64, // fragments
};

// A point of a face, seen along z.
typedef struct row_point {
    double x;
    float y;
} row_point;

// Cells from `first` to `last`, both included. It is empty if they are out of order.
typedef struct cell_span {
    int32_t first, last;
} cell_span;

bool wt_scratch_grow(wt_env *env, void *items, uint32_t count, uint32_t *capacity, uint64_t wanted,
                     size_t item_size)
{
    void *old, *fresh = wanted < UINT32_MAX / 3 ? wt_alloc_raw(env, 3 * (size_t)wanted, item_size) : NULL;
    if (!fresh)
        return false;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(fresh, old, count * item_size);
    wt_free(env, old);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = 3 * (uint32_t)wanted;
    return true;
}

static inline double least_double(double a, double b)
{
    return a < b ? a : b;
}

static inline double most_double(double a, double b)
{
    return a > b ? a : b;
}

// What ends on a cell's low side does not touch it, unless it also starts there.
static inline cell_span cells_touched(double low, double high, int32_t origin, int32_t side)
{
    low = least_double(most_double(low, origin - 1), origin + side + 1);
    high = least_double(most_double(high, origin - 1), origin + side + 1);
    int32_t first = (int32_t)low, last = (int32_t)high;
    first -= low < first;
    last -= high <= last;
    return (cell_span){wt_max_int(first, origin), wt_min_int(wt_max_int(first, last), origin + side - 1)};
}

bool wt_face_holds(const wt_face *face, double x, double z)
{
    if (z < face->z[0] || z >= face->z[2])
        return false;
    uint32_t i = z >= face->z[1];
    bool past_long =
        (x - face->x[0]) * (face->z[2] - face->z[0]) >= (z - face->z[0]) * (face->x[2] - face->x[0]);
    bool past_short =
        (x - face->x[i]) * (face->z[i + 1] - face->z[i]) >= (z - face->z[i]) * (face->x[i + 1] - face->x[i]);
    return past_long != past_short;
}

static row_point face_corner(const wt_face *face, uint32_t i)
{
    return (row_point){face->x[i], face->y[i]};
}

static inline row_point face_edge_at(const wt_face *face, uint32_t a, uint32_t b, double z)
{
    if (z >= face->z[b])
        return face_corner(face, b);
    double share = (z - face->z[a]) / (face->z[b] - face->z[a]);
    return (row_point){face->x[a] + (face->x[b] - face->x[a]) * share,
                       wt_mix(face->y[a], face->y[b], (float)share)};
}

// The ends of a face's cut at `z`: on its long edge, and on one of the others.
static inline void cut_face(const wt_face *face, double z, row_point ends[2])
{
    ends[0] = z <= face->z[0] ? face_corner(face, 0) : face_edge_at(face, 0, 2, z);
    z = z < face->z[0] ? face->z[0] : z;
    if (z == face->z[1] || (z > face->z[1] && face->z[1] == face->z[2]))
        ends[1] = face_corner(face, 1);
    else
        ends[1] = z < face->z[1] ? face_edge_at(face, 0, 1, z) : face_edge_at(face, 1, 2, z);
}

static inline void widen_cell(wt_raster *raster, int32_t x, float y)
{
    raster->row_low[x - raster->x] = wt_min(raster->row_low[x - raster->x], y);
    raster->row_high[x - raster->x] = wt_max(raster->row_high[x - raster->x], y);
}

// Sets `row_low` and `row_high` to the heights that a steep face's piece of a row has in each cell.
static void measure_steep_row(wt_raster *raster, const row_point *piece, uint32_t count, cell_span span)
{
    for (int32_t x = span.first; x <= span.last; x++) {
        raster->row_low[x - raster->x] = FLT_MAX;
        raster->row_high[x - raster->x] = -FLT_MAX;
    }
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        row_point a = piece[before], b = piece[i];
        int32_t from = wt_floor_int(a.x), to = wt_floor_int(b.x);
        if (b.x >= span.first && b.x <= span.last + 1)
            widen_cell(raster, wt_min_int(to, span.last), b.y);
        int32_t last = wt_min_int(wt_max_int(from, to), span.last + 1);
        for (int32_t x = wt_max_int(wt_min_int(from, to) + 1, span.first); x <= last; x++) {
            float y = wt_mix(a.y, b.y, (float)((x - a.x) / (b.x - a.x)));
            if (x > span.first)
                widen_cell(raster, x - 1, y);
            if (x <= span.last)
                widen_cell(raster, x, y);
        }
    }
}

static bool add_row_block(wt_raster *raster, wt_raster_row *row, uint32_t least)
{
    uint32_t first = raster->fragments.count, size = wt_max_uint(least + 1, ROW_BLOCK);
    if (!wt_scratch_reserve(raster->arena->env, &raster->fragments, (uint64_t)first + size))
        return false;
    raster->fragments.count += size;
    raster->fragments.items[first] = (wt_fragment){.next = row->block, .face = size};
    *row = (wt_raster_row){first, first + 1, first + size};
    return true;
}

// The first of the fragments for a span that is not empty, or 0 when memory ran out.
static inline uint32_t take_row_fragments(wt_raster *raster, int32_t z, cell_span span)
{
    wt_raster_row *row = &raster->rows[z - raster->z];
    uint32_t count = (uint32_t)(span.last - span.first + 1);
    if (row->end - row->next < count && !add_row_block(raster, row, count))
        return 0;
    row->next += count;
    return row->next - count;
}

// Its heights are not needed along its edges, which makes it the quick kind.
static bool raster_gentle_face(wt_raster *raster, uint32_t index, cell_span rows)
{
    const wt_face f = raster->faces.items[index];
    double leans[3]; // x for each z, of the edge that faces each corner
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t from = i == 0, to = i == 2 ? 1 : 2;
        leans[i] = f.z[to] > f.z[from] ? (f.x[to] - f.x[from]) / (f.z[to] - f.z[from]) : 0;
    }
    double left = 0, right = 0; // of the cut along the row's low side
    for (int32_t z = rows.first - 1; z <= rows.last; z++) {
        double at = least_double(most_double(z + 1, f.z[0]), f.z[2]);
        double on_long = at == f.z[2] ? f.x[2] : f.x[0] + leans[1] * (at - f.z[0]);
        double on_short = at < f.z[1]                   ? f.x[0] + leans[2] * (at - f.z[0])
                          : at == f.z[2] && at > f.z[1] ? f.x[2]
                                                        : f.x[1] + leans[0] * (at - f.z[1]);
        double bend = f.z[1] > z && f.z[1] < z + 1 ? f.x[1] : left;
        double low = least_double(left, bend), high = most_double(right, bend);
        left = least_double(on_long, on_short);
        right = most_double(on_long, on_short);
        if (z < rows.first)
            continue;
        cell_span span =
            cells_touched(least_double(low, left), most_double(high, right), raster->x, raster->side);
        if (span.first > span.last)
            continue;
        uint32_t *heads = raster->heads + (size_t)(z - raster->z) * (size_t)raster->side,
                 count = take_row_fragments(raster, z, span);
        if (!count)
            return false;
        wt_fragment *fragments = raster->fragments.items;
        for (int32_t x = span.first, i = x - raster->x; x <= span.last; x++, i++) {
            float y = wt_face_height(&f, x + 0.5, z + 0.5);
            fragments[count] = (wt_fragment){heads[i], index, y, y};
            heads[i] = count++;
        }
    }
    return true;
}

static bool raster_steep_face(wt_raster *raster, uint32_t index, cell_span rows)
{
    const wt_face *face = &raster->faces.items[index];
    row_point near[2], far[2];
    cut_face(face, rows.first, far);
    for (int32_t z = rows.first; z <= rows.last; z++) {
        memcpy(near, far, sizeof near);
        cut_face(face, z + 1, far);
        bool bends = face->z[1] > z && face->z[1] < z + 1;
        const row_point piece[5] = {near[0], far[0], far[1], bends ? face_corner(face, 1) : far[1], near[1]};
        double left = piece[0].x, right = left;
        float low = piece[0].y, high = low;
        for (uint32_t i = 1; i < 5; i++) {
            left = least_double(left, piece[i].x);
            right = most_double(right, piece[i].x);
            low = wt_min(low, piece[i].y);
            high = wt_max(high, piece[i].y);
        }
        cell_span span = cells_touched(left, right, raster->x, raster->side);
        if (span.first > span.last)
            continue;
        uint32_t count = take_row_fragments(raster, z, span);
        if (!count)
            return false;
        bool one_cell = left >= span.first && right <= span.first + 1;
        if (!one_cell)
            measure_steep_row(raster, piece, 5, span);
        uint32_t *heads = raster->heads + (size_t)(z - raster->z) * (size_t)raster->side;
        for (int32_t i = span.first - raster->x; i <= span.last - raster->x; i++) {
            raster->fragments.items[count] = (wt_fragment){
                heads[i], index, one_cell ? low : raster->row_low[i], one_cell ? high : raster->row_high[i]};
            heads[i] = count++;
        }
    }
    return true;
}

// It lies just past the end of the faces, and joins them if it touches the raster.
static bool raster_face(wt_raster *raster, const wt_face *face)
{
    cell_span rows = cells_touched(face->z[0], face->z[2], raster->z, raster->side);
    cell_span columns =
        cells_touched(least_double(face->x[0], least_double(face->x[1], face->x[2])),
                      most_double(face->x[0], most_double(face->x[1], face->x[2])), raster->x, raster->side);
    if (rows.first > rows.last || columns.first > columns.last)
        return true;
    uint32_t index = raster->faces.count++;
    if (face->up > 0) {
        raster->floored =
            wt_point_box_with(raster->floored, (wt_point){columns.first - raster->x, rows.first - raster->z});
        raster->floored =
            wt_point_box_with(raster->floored, (wt_point){columns.last - raster->x, rows.last - raster->z});
    }
    bool gentle = face->up >= WT_GENTLE_UP || face->up <= -WT_GENTLE_UP;
    return gentle ? raster_gentle_face(raster, index, rows) : raster_steep_face(raster, index, rows);
}

static bool raster_triangle(wt_raster *raster, const wits_vec3 p[3], uint8_t area, bool solid)
{
    wt_normal normal = wt_triangle_normal(p);
    double length = wt_normal_length(normal);
    if (length == 0)
        return true;
    if (!wt_arena_reserve(raster->arena, &raster->faces, (uint64_t)raster->faces.count + 1))
        return false;
    wt_face *face = &raster->faces.items[raster->faces.count];
    face->up = (float)(normal.y / length);
    face->area = area;
    face->solid = solid;
    double per_up = fabsf(face->up) > 1e-4f ? -raster->cell / normal.y : 0;
    face->slope_x = (float)(normal.x * per_up);
    face->slope_z = (float)(normal.z * per_up);
    const uint32_t ranks[3] = {(p[0].z > p[1].z) + (p[0].z > p[2].z), (p[1].z >= p[0].z) + (p[1].z > p[2].z),
                               (p[2].z >= p[0].z) + (p[2].z >= p[1].z)};
    for (uint32_t i = 0; i < 3; i++) {
        face->x[ranks[i]] = p[i].x * raster->per_metre;
        face->z[ranks[i]] = p[i].z * raster->per_metre;
        face->y[ranks[i]] = p[i].y;
    }
    face->low = wt_min(p[0].y, wt_min(p[1].y, p[2].y));
    face->high = wt_max(p[0].y, wt_max(p[1].y, p[2].y));
    return raster_face(raster, face);
}

static bool raster_quad(wt_raster *raster, wits_vec3 a, wits_vec3 b, wits_vec3 c, wits_vec3 d, uint8_t area)
{
    return raster_triangle(raster, (wits_vec3[]){a, b, c}, area, false) &&
           raster_triangle(raster, (wits_vec3[]){a, c, d}, area, false);
}

// A run of a grid's cells is a floor, which for walls may not be stood on, and has sides.
static bool raster_grid_run(wt_raster *raster, const wt_level_object *grid, int32_t x, int32_t end, int32_t z)
{
    wits_vec3 p[4];
    wt_grid_run_corners(grid, x, end, z, p);
    uint8_t area = wt_cell_area(raster->level, grid, (uint32_t)x, (uint32_t)z);
    bool fine = raster_quad(raster, p[0], p[1], p[2], p[3], area);
    for (uint32_t i = 0; fine && area == WITS_NOT_WALKABLE && i < 4; i++)
        fine = raster_quad(raster, p[i], p[(i + 1) % 4], wt_raise(p[(i + 1) % 4], grid->wall_height),
                           wt_raise(p[i], grid->wall_height), area);
    return fine;
}

static bool raster_grid(wt_raster *raster, const wt_tile_job *job, const wt_level_object *grid)
{
    wt_point_box window = wt_grid_near_tile(job, grid, wt_bake_reach(job->plan));
    for (int32_t z = window.low.z; z < window.high.z; z++) {
        for (int32_t x = window.low.x, end; x < window.high.x; x = end) {
            end = wt_grid_run_end(job->level, grid, x, z, window.high.x);
            if (!raster_grid_run(raster, grid, x, end, z))
                return false;
        }
    }
    return true;
}

bool wt_raster_begin(wt_raster *raster, wt_arena *arena, const wt_tile_job *job)
{
    const wt_bake_plan *plan = job->plan;
    *raster = (wt_raster){.arena = arena,
                          .level = job->level,
                          .x = job->key.x * plan->cells - plan->margin,
                          .z = job->key.z * plan->cells - plan->margin,
                          .side = plan->cells + 2 * plan->margin,
                          .margin = plan->margin,
                          .cell = wt_bake_cell(plan),
                          .per_metre = plan->cells / wt_tile_size(plan->lattice),
                          .fragments = raster->fragments};
    double cell = raster->cell;
    wits_bounds box = {
        {(float)(raster->x * cell), -FLT_MAX, (float)(raster->z * cell)},
        {(float)((raster->x + raster->side) * cell), FLT_MAX, (float)((raster->z + raster->side) * cell)}};
    for (uint32_t slot = 0; slot < wt_pool_span(&job->level->volume_pool); slot++) {
        const wt_volume *volume = &job->level->volumes.items[slot];
        if (wt_pool_alive(&job->level->volume_pool, slot) && wt_bounds_touch(box, volume->bounds) &&
            !wt_arena_push(arena, &raster->volumes,
                           (uint64_t)((uint32_t)volume->def.priority ^ 0x80000000u) << 32 | slot))
            return false;
    }
    wt_sort_keys(raster->volumes.items, raster->volumes.count);
    return true;
}

bool wt_raster_fill(wt_raster *raster, const wt_tile_job *job)
{
    size_t side = (size_t)raster->side;
    raster->heads = WT_TAKE_ZEROED(raster->arena, uint32_t, side * side);
    raster->rows = WT_TAKE_ZEROED(raster->arena, wt_raster_row, side);
    raster->row_low = WT_TAKE(raster->arena, float, side);
    raster->row_high = WT_TAKE(raster->arena, float, side);
    if (!raster->heads || !raster->rows || !raster->row_low || !raster->row_high ||
        !wt_arena_reserve(raster->arena, &raster->faces, job->source_count) ||
        !wt_scratch_reserve(raster->arena->env, &raster->fragments, side * side))
        return false;
    raster->fragments.count = 1;
    raster->floored = (wt_point_box){{raster->side, raster->side}, {-1, -1}};
    for (uint32_t i = 0; i < job->source_count; i++) {
        wt_bake_source source = job->sources[i];
        const wt_level_object *object = &job->level->objects.items[source.object];
        if (source.triangle == WT_NONE) {
            if (!raster_grid(raster, job, object))
                return false;
            continue;
        }
        wits_vec3 p[3];
        wt_object_triangle(object, source.triangle, p);
        if (!raster_triangle(raster, p, wt_triangle_area(job->level, object, source.triangle),
                             wt_triangle_solid(object, source.triangle) != WT_NONE))
            return false;
    }
    return true;
}
