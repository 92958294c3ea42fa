// A sheet grows by whole runs along x, so where two sheets meet they do so along a straight line.
#include "bake/sheet.h"

enum {
    CLIFF_CELLS =
        4, // heights are kept by the sheet, so its floors may come no nearer than this across a cliff
};

// The next node of a run that is still to be taken, or 0.
static inline uint32_t run_neighbor(const wt_floor *nodes, const uint8_t *states, uint32_t node, uint32_t way)
{
    uint32_t next = nodes[node].links[way];
    return states[next] == WT_FLOOR_WAITING ? next : 0;
}

static uint32_t follow_links(const wt_floor *nodes, uint32_t node, int32_t count, uint32_t way)
{
    for (int32_t i = 0; i < wt_max_int(count, -count); i++)
        node = nodes[node].links[count > 0 ? way : way ^ 2];
    return node;
}

// Whether the sheet has another storey in the columns of cells from `first` to `last` along x from a node.
static bool faces_cliff_of_sheet(const wt_floor_sheet *sheet, uint32_t index, int32_t first, int32_t last)
{
    const wt_floors *floors = sheet->floors;
    const wt_floor *nodes = floors->nodes.items, *node = &nodes[index];
    for (int32_t dx = first; dx <= last; dx++) {
        for (int32_t dz = -CLIFF_CELLS; dz <= CLIFF_CELLS; dz++) {
            uint32_t other = sheet->nodes[(node->z + dz) * floors->raster->side + node->x + dx];
            if (!other ||
                (wt_square(nodes[other].y - node->y) <= wt_square(floors->step) && dx * dx + dz * dz > 1))
                continue;
            if (follow_links(nodes, follow_links(nodes, index, dx, WT_EAST), dz, WT_NORTH) != other &&
                follow_links(nodes, follow_links(nodes, index, dz, WT_NORTH), dx, WT_EAST) != other)
                return true;
        }
    }
    return false;
}

// Lists the run that starts at `first` after the members, and returns its length; or 0 if it does not fit.
static uint32_t list_run(wt_floor_sheet *sheet, uint32_t first)
{
    const wt_floors *floors = sheet->floors;
    const wt_floor *nodes = floors->nodes.items;
    const uint8_t *states = sheet->states;
    const uint32_t *taken = sheet->nodes + wt_node_cell(floors, &nodes[first]);
    const uint32_t *starts = floors->starts + wt_node_cell(floors, &nodes[first]) + nodes[first].z;
    bool slim = 2 * floors->radius < CLIFF_CELLS + 1; // a wider agent is kept from cliffs by its radius
    uint32_t *run = sheet->members.items + sheet->members.count, length = 0;
    for (uint32_t node = first, next; node; node = next, length++) {
        WT_PREFETCH(&nodes[wt_min_uint(node + 24, floors->nodes.count)]);
        next = run_neighbor(nodes, states, node, WT_EAST);
        bool storeys = starts[length + 1] - starts[length] > 1;
        if (taken[length] ||
            ((storeys || slim) &&
             faces_cliff_of_sheet(sheet, node, length ? 0 : -CLIFF_CELLS, next ? 0 : CLIFF_CELLS)))
            return 0;
        run[length] = node;
    }
    return length;
}

// Takes the run just listed, and queues a node of each run that goes on from it.
static bool claim_run(wt_floor_sheet *sheet, uint32_t length, wt_indices *queue)
{
    const wt_floors *floors = sheet->floors;
    const wt_floor *nodes = floors->nodes.items;
    const uint32_t *run = sheet->members.items + sheet->members.count;
    if (!wt_arena_reserve(floors->arena, queue, queue->count + 2 * (uint64_t)length) ||
        !wt_arena_reserve(floors->arena, &sheet->rim, sheet->rim.count + (uint64_t)length))
        return false;
    sheet->box = wt_point_box_with(sheet->box, (wt_point){nodes[run[0]].x, nodes[run[0]].z});
    sheet->box = wt_point_box_with(sheet->box, (wt_point){nodes[run[length - 1]].x, nodes[run[0]].z});
    uint32_t cell = wt_node_cell(floors, &nodes[run[0]]), areas = 0, expected[2] = {0, 0};
    float *heights = sheet->heights + cell;
    uint8_t *states = sheet->states;
    memcpy(sheet->nodes + cell, run, length * sizeof *run);
    for (uint32_t i = 0; i < length; i++) {
        const wt_floor *node = &nodes[run[i]];
        heights[i] = node->surface;
        areas |= 1u << floors->roles[node->face];
        bool edge = i == 0 || i + 1 == length;
        for (uint32_t side = 0; side < 2; side++) {
            // Runs are taken whole, so the first node of each stretch speaks for the rest.
            uint32_t other = node->links[side ? WT_SOUTH : WT_NORTH];
            if (other != expected[side] && states[other] == WT_FLOOR_WAITING)
                queue->items[queue->count++] = other;
            edge |= other != expected[side] || states[other] == WT_FLOOR_UNUSED;
            expected[side] = states[other] == WT_FLOOR_UNUSED ? 0 : nodes[other].links[WT_EAST];
        }
        if (edge)
            sheet->rim.items[sheet->rim.count++] = run[i];
        states[run[i]] = WT_FLOOR_IN_HAND;
    }
    sheet->areas |= areas;
    sheet->members.count += length;
    return true;
}

static bool grow_sheet(wt_floor_sheet *sheet, uint32_t seed, wt_indices *queue)
{
    const wt_floors *floors = sheet->floors;
    sheet->members.count = sheet->rim.count = sheet->segments.count = sheet->areas = queue->count = 0;
    sheet->box = (wt_point_box){{INT32_MAX, INT32_MAX}, {0, 0}};
    if (!wt_arena_push(floors->arena, queue, seed))
        return false;
    for (uint32_t i = 0; i < queue->count; i++) {
        uint32_t first = queue->items[i];
        if (sheet->states[first] != WT_FLOOR_WAITING)
            continue;
        for (uint32_t before;
             (before = run_neighbor(floors->nodes.items, sheet->states, first, WT_WEST)) != 0;)
            first = before;
        uint32_t length = list_run(sheet, first);
        if (length && !claim_run(sheet, length, queue))
            return false;
    }
    return true;
}

static wt_point trace_to_lattice(const wt_floor_sheet *sheet, wt_vec2 at)
{
    double margin = sheet->floors->raster->margin;
    return (wt_point){wt_round_int((at.x - margin) * sheet->units),
                      wt_round_int((at.z - margin) * sheet->units)};
}

bool wt_sheet_add_trace(wt_floor_sheet *sheet, int32_t rise, bool closed)
{
    wt_arena *arena = sheet->floors->arena;
    if (!wt_trace_simplify(arena, &sheet->trace))
        return false;
    const wt_trace_point *points = sheet->trace.points.items;
    uint32_t count = sheet->trace.points.count;
    for (uint32_t i = 0; i + !closed < count; i++) {
        wt_segment segment = {trace_to_lattice(sheet, points[i].at),
                              trace_to_lattice(sheet, points[(i + 1) % count].at), rise, points[i].tag};
        if (!wt_arena_push(arena, &sheet->segments, segment))
            return false;
    }
    sheet->trace.points.count = 0;
    return true;
}

// What lies once inside the outline is ground. Where simplified lines have crossed, slivers are left out, or
// get any area of the sheet.
static int32_t area_of_value(const wt_floor_sheet *sheet, int32_t value, uint32_t plain)
{
    int32_t area = value - WT_OUTLINE_RISE - 1;
    if (area < -WT_OUTLINE_RISE / 2 || area >= WT_OUTLINE_RISE / 2)
        return -1;
    if (plain != WT_NONE)
        return (int32_t)plain;
    if (area == WITS_MAX_AREAS || !sheet->areas)
        return -1;
    return (uint32_t)area < WITS_MAX_AREAS && sheet->areas >> area & 1 ? area
                                                                       : (int32_t)wt_lowest_bit(sheet->areas);
}

static bool draft_sheet_polygons(wt_floor_sheet *sheet, uint32_t plain)
{
    uint32_t first = sheet->draft->tile.polygons.count;
    wt_convex_mesh mesh;
    if (!wt_triangulate(sheet->floors->arena, sheet->segments.items, sheet->segments.count, &mesh))
        return false;
    for (uint32_t i = 0; i < mesh.polygon_count; i++)
        mesh.polygons[i].value = area_of_value(sheet, mesh.polygons[i].value, plain);
    return wt_draft_add_sheet(sheet->draft, &mesh, (wt_surface){0}) && wt_sheet_heights(sheet, first);
}

static bool draft_one_sheet(wt_floor_sheet *sheet)
{
    const wt_draft before = *sheet->draft;
    uint32_t plain;
    if (!wt_sheet_outline(sheet) || !wt_sheet_borders(sheet, &plain) || !draft_sheet_polygons(sheet, plain))
        return false;
    uint32_t uncut = sheet->segments.count;
    if (!wt_sheet_cut_overlaps(sheet, before.tile.polygons.count))
        return false;
    if (sheet->segments.count == uncut)
        return true;
    *sheet->draft = before;
    return draft_sheet_polygons(sheet, plain);
}

static void clear_sheet_cells(wt_floor_sheet *sheet, wt_point_box box)
{
    for (int32_t z = box.low.z; z <= box.high.z; z++) {
        int32_t first = z * sheet->floors->raster->side + box.low.x, count = box.high.x - box.low.x + 1;
        memset(sheet->nodes + first, 0, (size_t)count * sizeof *sheet->nodes);
        float *heights = sheet->heights + first;
        for (int32_t i = 0; i < count; i++)
            heights[i] = FLT_MAX;
    }
}

static bool start_sheets(wt_floor_sheet *sheet)
{
    const wt_floors *floors = sheet->floors;
    const wt_raster *raster = floors->raster;
    size_t cells = (size_t)raster->side * (size_t)raster->side;
    uint8_t *states = sheet->states = WT_TAKE_ZEROED(floors->arena, uint8_t, floors->nodes.count);
    sheet->nodes = WT_TAKE(floors->arena, uint32_t, cells);
    sheet->heights = WT_TAKE(floors->arena, float, cells);
    sheet->traced = WT_TAKE_ZEROED(floors->arena, uint8_t, floors->nodes.count);
    if (!states || !sheet->nodes || !sheet->heights || !sheet->traced ||
        !wt_arena_reserve(floors->arena, &sheet->members, cells))
        return false;
    int32_t reach = 2 * CLIFF_CELLS, last = raster->side - 1; // enough for a lane too
    wt_point_box box = raster->floored;
    clear_sheet_cells(
        sheet, (wt_point_box){{wt_max_int(box.low.x - reach, 0), wt_max_int(box.low.z - reach, 0)},
                              {wt_min_int(box.high.x + reach, last), wt_min_int(box.high.z + reach, last)}});
    int32_t left = wt_max_int(box.low.x, raster->margin),
            right = wt_min_int(box.high.x, last - raster->margin);
    for (int32_t z = wt_max_int(box.low.z, raster->margin);
         left <= right && z <= wt_min_int(box.high.z, last - raster->margin); z++) {
        const uint32_t *starts = floors->starts + (size_t)z * (size_t)(raster->side + 1);
        memset(states + starts[left], WT_FLOOR_WAITING, starts[right + 1] - starts[left]);
    }
    for (uint32_t i = 0; i < floors->worn.count; i++)
        states[floors->worn.items[i]] = WT_FLOOR_UNUSED;
    return true;
}

bool wt_draft_sheets(wt_draft *draft, wt_floors *floors)
{
    const wt_raster *raster = floors->raster;
    wt_floor_sheet sheet = {.floors = floors,
                            .draft = draft,
                            .units = (double)draft->lattice.span / (raster->side - 2 * raster->margin)};
    if (floors->nodes.count == 1)
        return true;
    if (!start_sheets(&sheet))
        return false;
    wt_indices queue = {0};
    const uint8_t *end = sheet.states + floors->nodes.count;
    for (const uint8_t *seed = sheet.states;
         (seed = memchr(seed, WT_FLOOR_WAITING, (size_t)(end - seed))) != NULL;) {
        if (!grow_sheet(&sheet, (uint32_t)(seed - sheet.states), &queue) || !draft_one_sheet(&sheet))
            return false;
        clear_sheet_cells(&sheet, sheet.box);
        for (const uint32_t *member = sheet.members.items, *past = member + sheet.members.count;
             member < past; member++)
            sheet.states[*member] = WT_FLOOR_DONE;
    }
    return true;
}
