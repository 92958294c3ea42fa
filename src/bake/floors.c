#include "bake/floors.h"

#include "base/sort.h"

enum {
    SHORT_COLUMN = 24, // fragments
};

static void assign_face_roles(wt_floors *floors, float least_up)
{
    for (uint32_t i = 0; i < floors->raster->faces.count; i++) {
        const wt_face *face = &floors->raster->faces.items[i];
        float needed = face->area == WITS_NOT_WALKABLE ? WT_GENTLE_UP : least_up;
        floors->roles[i] = face->up >= needed ? face->area : WT_FACE_OBSTACLE;
        floors->windings[i] = (int8_t)(face->solid ? (face->up > 0) - (face->up < 0) : 0);
    }
}

uint32_t wt_floor_face_at(const wt_floors *floors, const wt_floor *node, wt_vec2 at)
{
    const wt_raster *raster = floors->raster;
    double x = raster->x + (double)at.x, z = raster->z + (double)at.z;
    uint32_t best = node->face;
    float best_y = -FLT_MAX;
    for (uint32_t i = raster->heads[wt_node_cell(floors, node)]; i; i = raster->fragments.items[i].next) {
        const wt_fragment *fragment = &raster->fragments.items[i];
        const wt_face *face = &raster->faces.items[fragment->face];
        if (floors->roles[fragment->face] >= WITS_MAX_AREAS || fragment->low > node->y ||
            fragment->high < node->y - floors->step || !wt_face_holds(face, x, z))
            continue;
        // Of floors that lie on each other, the higher area shows.
        float y = wt_face_height(face, x, z);
        uint8_t best_area = raster->faces.items[best].area;
        float margin = face->area == best_area ? 0 : face->area > best_area ? -floors->level : floors->level;
        if (y > best_y + margin) {
            best = fragment->face;
            best_y = y;
        }
    }
    return best;
}

// Field by field: compilers build a whole struct on the stack, and reading it back stalls the processor.
static inline void start_floor(wt_floor *node, wt_point cell, uint32_t face, float y, float ceiling)
{
    memset(node->links, 0, sizeof node->links);
    node->y = node->surface = y;
    node->ceiling = ceiling;
    node->face = face;
    node->clearance = FLT_MAX;
    node->wall = WT_NONE;
    node->mixed = false;
    node->x = (uint16_t)cell.x;
    node->z = (uint16_t)cell.z;
}

static void settle_node_surface(const wt_floors *floors, wt_floor *node)
{
    const wt_raster *raster = floors->raster;
    node->mixed = true;
    uint32_t face = wt_floor_face_at(floors, node, wt_node_center(node));
    if (face == node->face)
        return;
    node->face = face;
    node->surface =
        wt_face_height(&raster->faces.items[face], raster->x + node->x + 0.5, raster->z + node->z + 0.5);
}

// Whether the place under the first `count` fragments of the column is inside a solid.
static bool column_buries(const wt_floors *floors, wt_point cell, uint32_t count)
{
    const wt_raster *raster = floors->raster;
    int32_t depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t face = raster->fragments.items[(uint32_t)floors->column.items[i]].face;
        if (floors->windings[face] &&
            wt_face_holds(&raster->faces.items[face], raster->x + cell.x + 0.5, raster->z + cell.z + 0.5))
            depth += floors->windings[face];
    }
    return depth > 0;
}

// Whether anything that one could step over, from the column's fragment `first` down, rules out a floor at
// `y`. `*mixed` tells whether other floors lie close under it.
static bool floor_is_forbidden(const wt_floors *floors, uint32_t first, float y, uint8_t area, bool *mixed)
{
    const wt_raster *raster = floors->raster;
    for (uint32_t i = first; i < floors->column.count; i++) {
        float top = -wt_key_value(floors->column.items[i]);
        if (top < y - floors->step)
            break;
        uint8_t role = floors->roles[raster->fragments.items[(uint32_t)floors->column.items[i]].face];
        if (role == WT_FACE_FORBIDDEN && top >= y - floors->level)
            return true;
        *mixed |= role < WITS_MAX_AREAS && (role != area || top < y - floors->level);
    }
    return false;
}

// Sorts a cell's fragments from the top down, or leaves none if it has no floor. A floor counts as its middle
// height alone.
static bool sort_column(wt_floors *floors, uint32_t head)
{
    const wt_raster *raster = floors->raster;
    wt_keys *column = &floors->column;
    float lowest = FLT_MAX;
    column->count = 0;
    for (uint32_t i = head; i; i = raster->fragments.items[i].next) {
        const wt_fragment *fragment = &raster->fragments.items[i];
        bool floor = floors->roles[fragment->face] < WITS_MAX_AREAS;
        float top = floor ? (fragment->low + fragment->high) / 2 : fragment->high;
        lowest = wt_min(lowest, floor ? top : FLT_MAX);
        if (!wt_arena_push(floors->arena, column, wt_key(-top, i)))
            return false;
    }
    uint32_t kept = 0; // what lies under every floor does not matter
    for (uint64_t last = wt_key(floors->level - lowest, UINT32_MAX), i = 0; i < column->count; i++) {
        column->items[kept] = column->items[i];
        kept += column->items[i] <= last;
    }
    column->count = kept;
    if (kept > SHORT_COLUMN)
        wt_sort_keys(column->items, kept);
    for (uint32_t i = 1; i < kept; i++) { // most are too short to be worth a call
        uint64_t key = column->items[i];
        uint32_t place = i;
        for (; place > 0 && column->items[place - 1] > key; place--)
            column->items[place] = column->items[place - 1];
        column->items[place] = key;
    }
    return true;
}

static bool find_column_floors(wt_floors *floors, wt_point cell, uint32_t head)
{
    const wt_raster *raster = floors->raster;
    if (!sort_column(floors, head) ||
        !wt_scratch_reserve(floors->arena->env, &floors->nodes,
                            (uint64_t)floors->nodes.count + floors->column.count + (uint32_t)raster->side))
        return false;
    const uint64_t *column = floors->column.items;
    float ceiling = FLT_MAX;
    uint32_t above = 0; // fragments that are too high to step over
    for (uint32_t i = 0; i < floors->column.count; i++) {
        uint32_t face = raster->fragments.items[(uint32_t)column[i]].face;
        uint8_t area = floors->roles[face];
        if (area >= WITS_MAX_AREAS)
            continue;
        float y = -wt_key_value(column[i]);
        for (; - wt_key_value(column[above]) > y + floors->step; above++)
            ceiling = wt_min(ceiling, raster->fragments.items[(uint32_t)column[above]].low);
        bool mixed = false;
        if (ceiling - y >= floors->height && !floor_is_forbidden(floors, above, y, area, &mixed) &&
            !column_buries(floors, cell, above)) {
            wt_floor *node = &floors->nodes.items[floors->nodes.count++];
            start_floor(node, cell, face, y, ceiling);
            if (mixed)
                settle_node_surface(floors, node);
        }
        ceiling = wt_min(ceiling, y);
    }
    return true;
}

// Most cells hold nothing but one floor, of one face or of a few that meet there. This gives its highest
// fragment, or null.
static inline const wt_fragment *plain_floor(const wt_fragment *fragments, const uint8_t *roles,
                                             uint32_t head, float level)
{
    const wt_fragment *top = &fragments[head];
    uint8_t area = roles[top->face];
    float low = top->low;
    if (area >= WITS_MAX_AREAS)
        return NULL;
    for (uint32_t i = top->next; i; i = fragments[i].next) {
        if (roles[fragments[i].face] != area)
            return NULL;
        low = wt_min(low, fragments[i].low);
        top = fragments[i].high > top->high ? &fragments[i] : top;
    }
    return top->high - low <= level ? top : NULL;
}

static inline bool can_step_between(const wt_floors *floors, const wt_floor *a, const wt_floor *b)
{
    float high = wt_max(a->y, b->y), rise = high - wt_min(a->y, b->y);
    if (rise <= floors->step && wt_min(a->ceiling, b->ceiling) - high >= floors->height)
        return true;
    // A slope is no step: it needs neither a stride nor room to take one.
    const wt_face *faces = floors->raster->faces.items;
    return rise <= wt_max(wt_face_rise(&faces[a->face]), wt_face_rise(&faces[b->face])) + floors->level;
}

// Links a node to one of those from `first` up to `end`, which lie `way` from it.
static inline void link_floor_node(const wt_floors *floors, wt_floor *nodes, uint32_t node, uint32_t first,
                                   uint32_t end, uint32_t way)
{
    for (uint32_t other = first; other < end; other++) {
        if (!nodes[other].links[way ^ 2] && can_step_between(floors, &nodes[node], &nodes[other])) {
            nodes[node].links[way] = other;
            nodes[other].links[way ^ 2] = node;
            return;
        }
    }
}

static void link_floor_row(const wt_floors *floors, int32_t z)
{
    const wt_floors own = *floors; // a copy, which writing the links cannot be taken to change
    wt_point_box box = own.raster->floored;
    const uint32_t *row = own.starts + (size_t)z * (size_t)(own.raster->side + 1);
    const uint32_t *before = z > box.low.z ? row - own.raster->side - 1 : NULL;
    for (int32_t x = box.low.x; x <= box.high.x; x++) {
        uint32_t first = row[x], end = row[x + 1], west = x > box.low.x ? row[x - 1] : first;
        uint32_t south = before ? before[x] : 0, south_end = before ? before[x + 1] : 0;
        for (uint32_t node = first; node < end; node++) {
            link_floor_node(&own, own.nodes.items, node, west, first, WT_WEST);
            link_floor_node(&own, own.nodes.items, node, south, south_end, WT_SOUTH);
        }
    }
}

static void prefetch_raster_row(const wt_raster *raster, int32_t z)
{
    const wt_fragment *fragments = raster->fragments.items;
    for (uint32_t block = raster->rows[z].block; block; block = fragments[block].next)
        for (uint32_t i = 4; i < fragments[block].face + 3; i += 4)
            WT_PREFETCH(&fragments[wt_min_uint(block + i, raster->fragments.count)]);
}

static bool find_row_floors(wt_floors *floors, int32_t z)
{
    const wt_raster raster = *floors->raster;
    if (!wt_scratch_reserve(floors->arena->env, &floors->nodes,
                            (uint64_t)floors->nodes.count + (uint32_t)raster.side))
        return false;
    const uint32_t *heads = raster.heads + (size_t)z * (size_t)raster.side;
    uint32_t *starts = floors->starts + (size_t)z * (size_t)(raster.side + 1), count = floors->nodes.count;
    for (int32_t x = raster.floored.low.x; x <= raster.floored.high.x; x++) {
        starts[x] = count;
        if (!heads[x])
            continue;
        const wt_fragment *plain =
            plain_floor(raster.fragments.items, floors->roles, heads[x], floors->level);
        if (plain) {
            start_floor(&floors->nodes.items[count++], (wt_point){x, z}, plain->face, plain->high, FLT_MAX);
            continue;
        }
        floors->nodes.count = count;
        if (!find_column_floors(floors, (wt_point){x, z}, heads[x]))
            return false;
        count = floors->nodes.count;
    }
    starts[raster.floored.high.x + 1] = floors->nodes.count = count;
    link_floor_row(floors, z);
    return true;
}

bool wt_floors_find(wt_floors *floors, wt_arena *arena, wt_raster *raster, const wits_bake_def *type)
{
    // A step or a ceiling that is built to the very limit passes, whatever the rounding.
    float cell = (float)raster->cell, leeway = cell / 128;
    // Even a point keeps a hair off walls, so that the two sides of a thin one stay apart.
    float radius = wt_clamp(type->radius / cell, 1.0f / 64, (float)raster->margin - 4);
    *floors = (wt_floors){.arena = arena,
                          .raster = raster,
                          .height = wt_max(type->height - leeway, leeway),
                          .step = type->step + leeway,
                          .level = cell / 16,
                          .radius = radius,
                          .nodes = floors->nodes};
    floors->starts = WT_TAKE(arena, uint32_t, (size_t)raster->side * (size_t)(raster->side + 1));
    floors->roles = WT_TAKE(arena, uint8_t, raster->faces.count);
    floors->windings = WT_TAKE(arena, int8_t, raster->faces.count);
    if (!floors->starts || !floors->windings || !floors->roles ||
        !wt_scratch_reserve(arena->env, &floors->nodes,
                            wt_min_uint(raster->fragments.count, (uint32_t)(raster->side * raster->side)) +
                                (uint32_t)raster->side))
        return false;
    assign_face_roles(floors, wt_least_up(type));
    floors->nodes.items[0] = (wt_floor){.wall = WT_NONE};
    floors->nodes.count = 1;
    // Each row's walls are found as soon as it is linked, while it and its neighbours are in the cache.
    uint32_t seeded = 1;
    for (int32_t z = raster->floored.low.z; z <= raster->floored.high.z; z++) {
        uint32_t linked = floors->nodes.count;
        prefetch_raster_row(raster, wt_min_int(z + 1, raster->side - 1));
        if (!find_row_floors(floors, z) || !wt_floors_seed_walls(floors, seeded, linked))
            return false;
        seeded = linked;
    }
    return wt_floors_seed_walls(floors, seeded, floors->nodes.count);
}
