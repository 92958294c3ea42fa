// A tile that holds nothing but a grid is outlined exactly. Its cells are painted as they are, and then a
// band as wide as the radius is cut out along every wall.
#include "bake/raster.h"

#define GRID_BAND_RISE (-64)

wt_point_box wt_grid_near_tile(const wt_tile_job *job, const wt_level_object *grid, double reach)
{
    double tile = wt_tile_size(job->plan->lattice), size = grid->spacing;
    double x = job->key.x * tile - grid->def.at.x, z = job->key.z * tile - grid->def.at.z;
    return (wt_point_box){
        {wt_max_int(wt_floor_int((x - reach) / size), 0), wt_max_int(wt_floor_int((z - reach) / size), 0)},
        {wt_min_int(wt_floor_int((x + tile + reach) / size) + 1, (int32_t)grid->columns),
         wt_min_int(wt_floor_int((z + tile + reach) / size) + 1, (int32_t)grid->rows)}};
}

int32_t wt_grid_run_end(const wits_level *level, const wt_level_object *grid, int32_t x, int32_t z,
                        int32_t limit)
{
    uint8_t area = wt_cell_area(level, grid, (uint32_t)x, (uint32_t)z);
    while (++x < limit && wt_cell_area(level, grid, (uint32_t)x, (uint32_t)z) == area)
        ;
    return x;
}

void wt_grid_run_corners(const wt_level_object *grid, int32_t x, int32_t end, int32_t z, wits_vec3 corners[4])
{
    wits_vec3 at = grid->def.at;
    double size = grid->spacing;
    for (uint32_t i = 0; i < 4; i++)
        corners[i] = wt_v3((float)(at.x + (i < 2 ? x : end) * size), at.y,
                           (float)(at.z + (z + (i == 1 || i == 2)) * size));
}

// It looks at the grid along x, and then with x and z exchanged.
typedef struct grid_painter {
    wt_draft *draft;
    const wt_tile_job *job;
    const wt_level_object *grid;
    bool exchanged;
    int32_t radius; // units
    wt_segments segments;
} grid_painter;

// The area plus one, or 0 where there is no ground.
static int32_t grid_label(const grid_painter *g, int32_t along, int32_t across)
{
    uint32_t x = (uint32_t)(g->exchanged ? across : along), z = (uint32_t)(g->exchanged ? along : across);
    uint8_t area = x < g->grid->columns && z < g->grid->rows ? wt_cell_area(g->job->level, g->grid, x, z)
                                                             : WITS_NOT_WALKABLE;
    return area == WITS_NOT_WALKABLE ? 0 : area + 1;
}

// Where a line between cells lies on the lattice.
static int32_t grid_line(const grid_painter *g, bool along, int32_t index)
{
    bool x = along != g->exchanged;
    double world = (x ? g->grid->def.at.x : g->grid->def.at.z) + (double)index * g->grid->spacing;
    double units = wt_tile_from_world(g->draft->lattice, x ? g->job->key.x : g->job->key.z, world);
    return wt_clamp_int(wt_round_int(units), -WT_LATTICE_LIMIT / 2, WT_LATTICE_LIMIT / 2);
}

static int32_t grid_line_in_tile(const grid_painter *g, bool along, int32_t index)
{
    return wt_clamp_int(grid_line(g, along, index), 0, g->draft->lattice.span);
}

static bool paint_grid_segment(grid_painter *g, wt_point from, wt_point to, int32_t rise)
{
    wt_segment segment = {from, to, rise, WT_NONE};
    if (g->exchanged)
        segment = (wt_segment){{to.z, to.x}, {from.z, from.x}, rise, WT_NONE};
    return wt_same_point(from, to) || wt_arena_push(g->draft->arena, &g->segments, segment);
}

// The changes of label across line `row`, within the cells from `low` up to `high`, beyond which is nothing.
static bool paint_grid_line(grid_painter *g, int32_t row, wt_point low, wt_point high)
{
    int32_t z = grid_line_in_tile(g, false, row), start = low.x, above = 0, below = 0;
    for (int32_t x = low.x; x <= high.x; x++) {
        int32_t next_above = x < high.x && row < high.z ? grid_label(g, x, row) : 0;
        int32_t next_below = x < high.x && row > low.z ? grid_label(g, x, row - 1) : 0;
        if (next_above == above && next_below == below)
            continue;
        if (above != below &&
            !paint_grid_segment(g, (wt_point){grid_line_in_tile(g, true, start), z},
                                (wt_point){grid_line_in_tile(g, true, x), z}, above - below))
            return false;
        start = x;
        above = next_above;
        below = next_below;
    }
    return true;
}

// The band along a wall on line `row`, whose ground lies towards `side`, 1 or -1. Where the wall turns away
// from the ground, the band goes half way round the corner, by the tangents of an octagon.
static bool paint_grid_band(grid_painter *g, int32_t row, int32_t begin, int32_t end, int32_t side)
{
    int32_t z = grid_line(g, false, row), out = z + side * g->radius, ground_row = row - (side < 0);
    int32_t from = grid_line(g, true, begin), to = grid_line(g, true, end),
            bevel = wt_round_int(g->radius * 0.41422 + 0.5);
    bool round_from = grid_label(g, begin - 1, ground_row) && grid_label(g, begin - 1, ground_row - side);
    bool round_to = grid_label(g, end, ground_row) && grid_label(g, end, ground_row - side);
    // The bands along x take the whole of each corner, and the others only meet them.
    int32_t reach = g->exchanged ? bevel : g->radius, lift = g->exchanged ? g->radius : bevel;
    const wt_point band[6] = {{from, z},
                              {to, z},
                              {to + (round_to ? reach : 0), round_to ? z + side * lift : out},
                              {to + (round_to ? bevel : 0), out},
                              {from - (round_from ? bevel : 0), out},
                              {from - (round_from ? reach : 0), round_from ? z + side * lift : out}};
    for (uint32_t i = 0; i < 6; i++)
        if (!paint_grid_segment(g, band[i], band[(i + 1) % 6], side * GRID_BAND_RISE))
            return false;
    return true;
}

static bool paint_grid_bands(grid_painter *g, int32_t row, int32_t begin, int32_t end)
{
    int32_t start = begin, side = 0;
    for (int32_t x = begin; x <= end; x++) {
        int32_t next = x < end ? (grid_label(g, x, row) > 0) - (grid_label(g, x, row - 1) > 0) : 0;
        if (next == side)
            continue;
        if (side && !paint_grid_band(g, row, start, x, side))
            return false;
        start = x;
        side = next;
    }
    return true;
}

static wt_point_box grid_window_as_seen(const grid_painter *g, double reach)
{
    wt_point_box w = wt_grid_near_tile(g->job, g->grid, reach);
    return g->exchanged ? (wt_point_box){{w.low.z, w.low.x}, {w.high.z, w.high.x}} : w;
}

static bool paint_grid(grid_painter *g)
{
    // Cells that only touch the tile would leave their corners on its seams.
    double unit = g->draft->lattice.unit;
    wt_point_box inside = grid_window_as_seen(g, -unit / 4),
                 near = grid_window_as_seen(g, (g->radius + 2) * unit);
    if (inside.low.x >= inside.high.x || inside.low.z >= inside.high.z)
        return true;
    for (int32_t row = inside.low.z; row <= inside.high.z; row++)
        if (!paint_grid_line(g, row, inside.low, inside.high))
            return false;
    for (int32_t row = near.low.z; g->radius > 0 && row <= near.high.z; row++)
        if (!paint_grid_bands(g, row, near.low.x, near.high.x))
            return false;
    return true;
}

bool wt_draft_grid(wt_draft *draft, const wt_tile_job *job, float radius)
{
    grid_painter g = {.draft = draft,
                      .job = job,
                      .grid = &job->level->objects.items[job->sources[0].object],
                      .radius = wt_min_int(wt_round_int(radius / draft->lattice.unit), WT_MAX_TILE_SPAN)};
    if (!paint_grid(&g))
        return false;
    g.exchanged = true;
    wt_convex_mesh mesh;
    if (!paint_grid(&g) || !wt_triangulate(draft->arena, g.segments.items, g.segments.count, &mesh))
        return false;
    for (uint32_t i = 0; i < mesh.polygon_count; i++)
        mesh.polygons[i].value--;
    return wt_draft_add_sheet(draft, &mesh, (wt_surface){.height = g.grid->def.at.y});
}
