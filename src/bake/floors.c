#include "bake/floors.h"

#include "base/sort.h"

static void assign_face_roles(wt_raster *raster, float least_up)
{
    for (uint32_t i = 0; i < raster->faces.count; i++) {
        wt_face *face = &raster->faces.items[i];
        float needed = face->area == WITS_NOT_WALKABLE ? WT_GENTLE_UP : least_up;
        face->role = face->up >= needed ? face->area : WT_FACE_OBSTACLE;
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
        if (face->role >= WITS_MAX_AREAS || fragment->low > node->y ||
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

// There is room for it.
static inline wt_floor *add_floor_node(wt_floors *floors, wt_point cell, uint32_t face, float y,
                                       float ceiling)
{
    wt_floor *node = &floors->nodes.items[floors->nodes.count++];
    *node = (wt_floor){.y = y,
                       .ceiling = ceiling,
                       .face = face,
                       .surface = y,
                       .clearance = FLT_MAX,
                       .wall = WT_NONE,
                       .x = (uint16_t)cell.x,
                       .z = (uint16_t)cell.z};
    return node;
}

static void settle_node_surface(const wt_floors *floors, wt_floor *node)
{
    const wt_raster *raster = floors->raster;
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
    bool in_room = false; // the hollow of a solid has a ceiling that belongs to none
    for (uint32_t i = 0; i < count; i++) {
        const wt_face *face =
            &raster->faces.items[raster->fragments.items[(uint32_t)floors->column.items[i]].face];
        if ((!face->solid && (depth <= 0 || face->up == 0)) ||
            !wt_face_holds(face, raster->x + cell.x + 0.5, raster->z + cell.z + 0.5))
            continue;
        depth += face->solid ? (face->up > 0) - (face->up < 0) : 0;
        in_room = !face->solid && face->up < 0;
    }
    return depth > 0 && !in_room;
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
        uint8_t role =
            raster->faces.items[raster->fragments.items[(uint32_t)floors->column.items[i]].face].role;
        if (role == WT_FACE_FORBIDDEN && top >= y - floors->level)
            return true;
        *mixed |= role < WITS_MAX_AREAS && (role != area || top < y - floors->level);
    }
    return false;
}

// Sorts a cell's fragments from the top down. A floor counts as its middle height alone.
static bool sort_column(wt_floors *floors, uint32_t head)
{
    const wt_raster *raster = floors->raster;
    floors->column.count = 0;
    for (uint32_t i = head; i; i = raster->fragments.items[i].next) {
        const wt_fragment *fragment = &raster->fragments.items[i];
        bool floor = raster->faces.items[fragment->face].role < WITS_MAX_AREAS;
        if (!wt_arena_push(floors->arena, &floors->column,
                           wt_key(floor ? -(fragment->low + fragment->high) / 2 : -fragment->high, i)))
            return false;
    }
    wt_sort_keys(floors->column.items, floors->column.count);
    return true;
}

static bool find_column_floors(wt_floors *floors, wt_point cell, uint32_t head)
{
    const wt_raster *raster = floors->raster;
    if (!sort_column(floors, head) ||
        !wt_array_reserve(floors->arena->env, &floors->nodes,
                          (uint64_t)floors->nodes.count + floors->column.count + (uint32_t)raster->side))
        return false;
    const uint64_t *column = floors->column.items;
    float ceiling = FLT_MAX;
    uint32_t above = 0; // fragments that are too high to step over
    for (uint32_t i = 0; i < floors->column.count; i++) {
        uint32_t face = raster->fragments.items[(uint32_t)column[i]].face;
        uint8_t area = raster->faces.items[face].role;
        if (area >= WITS_MAX_AREAS)
            continue;
        float y = -wt_key_value(column[i]);
        for (; - wt_key_value(column[above]) > y + floors->step; above++)
            ceiling = wt_min(ceiling, raster->fragments.items[(uint32_t)column[above]].low);
        bool mixed = false;
        if (ceiling - y >= floors->height && !floor_is_forbidden(floors, above, y, area, &mixed) &&
            !column_buries(floors, cell, above)) {
            wt_floor *node = add_floor_node(floors, cell, face, y, ceiling);
            if (mixed)
                settle_node_surface(floors, node);
        }
        ceiling = wt_min(ceiling, y);
    }
    return true;
}

// Most cells hold nothing but one floor, of one face or of a few that meet there.
static inline bool add_plain_floor(wt_floors *floors, wt_point cell, uint32_t head)
{
    const wt_fragment *fragments = floors->raster->fragments.items, *top = &fragments[head];
    const wt_face *faces = floors->raster->faces.items;
    uint8_t area = faces[top->face].role;
    float low = top->low;
    if (area >= WITS_MAX_AREAS)
        return false;
    for (uint32_t i = top->next; i; i = fragments[i].next) {
        if (faces[fragments[i].face].role != area)
            return false;
        low = wt_min(low, fragments[i].low);
        top = fragments[i].high > top->high ? &fragments[i] : top;
    }
    if (top->high - low > floors->level)
        return false;
    add_floor_node(floors, cell, top->face, top->high, FLT_MAX);
    return true;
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

// Links a node to one of the cell that lies `way` from it.
static inline void link_floor_node(wt_floors *floors, uint32_t node, uint32_t cell, uint32_t way)
{
    wt_floor *nodes = floors->nodes.items;
    for (uint32_t other = floors->starts[cell]; other < floors->starts[cell + 1]; other++) {
        if (!nodes[other].links[way ^ 2] && can_step_between(floors, &nodes[node], &nodes[other])) {
            nodes[node].links[way] = other;
            nodes[other].links[way ^ 2] = node;
            return;
        }
    }
}

static bool find_row_floors(wt_floors *floors, int32_t z)
{
    int32_t side = floors->raster->side;
    if (!wt_array_reserve(floors->arena->env, &floors->nodes, (uint64_t)floors->nodes.count + (uint32_t)side))
        return false;
    uint32_t cell = (uint32_t)(z * side);
    for (int32_t x = 0; x < side; x++, cell++) {
        uint32_t head = floors->raster->heads[cell], first = floors->nodes.count;
        if (head && !add_plain_floor(floors, (wt_point){x, z}, head) &&
            !find_column_floors(floors, (wt_point){x, z}, head))
            return false;
        floors->starts[cell + 1] = floors->nodes.count;
        for (uint32_t node = first; node < floors->nodes.count; node++) {
            if (x > 0)
                link_floor_node(floors, node, cell - 1, WT_WEST);
            if (z > 0)
                link_floor_node(floors, node, cell - (uint32_t)side, WT_SOUTH);
        }
    }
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
    size_t cells = (size_t)raster->side * (size_t)raster->side;
    floors->starts = WT_TAKE(arena, uint32_t, cells + 1);
    if (!floors->starts || !wt_array_reserve(arena->env, &floors->nodes, cells + cells / 4))
        return false;
    assign_face_roles(raster, wt_least_up(type));
    floors->nodes.items[0] = (wt_floor){.wall = WT_NONE};
    floors->starts[0] = floors->nodes.count = 1;
    for (int32_t z = 0; z < raster->side; z++)
        if (!find_row_floors(floors, z))
            return false;
    return true;
}
