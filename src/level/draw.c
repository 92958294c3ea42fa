// A level's debug view.
#include "level/internal.h"

#define LEVEL_GROUND_COLOR 0xd9d6cfffu
#define LEVEL_BARRED_COLOR 0x7d828bffu

enum {
    ROUNDED_CORNER_STEPS = 24 // in a whole turn
};

static void draw_level_object(const wits_level *level, const wt_level_object *object, wits_drawing *drawing)
{
    for (uint32_t t = 0; t < object->triangle_count; t++) {
        bool barred = wt_triangle_area(level, object, t) == WITS_NOT_WALKABLE ||
                      (object->kind == WT_OBJECT_GRID && wt_triangle_solid(object, t) != WT_NONE);
        const uint32_t *corners = object->indices + 3 * (size_t)t;
        wits_draw_pen(drawing, WITS_LAYER_LEVEL, barred ? LEVEL_BARRED_COLOR : LEVEL_GROUND_COLOR);
        wits_draw_triangle(drawing, object->vertices[corners[0]], object->vertices[corners[1]],
                           object->vertices[corners[2]]);
    }
}

// The shape's shadow at height `y`, filled with `fill` if that is not zero.
static void draw_shape_shadow(wits_drawing *drawing, const wt_shape *shape, float y, wits_layer layer,
                              wits_color color, float fill)
{
    wt_vec2 ring[ROUNDED_CORNER_STEPS];
    uint32_t count = wt_shape_outline(shape, ring);
    if (shape->radius > 0) {
        wt_vec2 tail = ring[0], head = ring[count - 1];
        wt_vec2 along = count > 1 ? wt_unit2(wt_sub2(head, tail)) : wt_v2(1, 0);
        count = ROUNDED_CORNER_STEPS;
        for (uint32_t i = 0; i < count; i++) {
            wt_vec2 turn = wt_heading2(((float)i + 0.5f) * 2 * WT_PI / (float)count);
            ring[i] = wt_along2(turn.x > 0 ? head : tail, wt_turn2(along, turn), shape->radius);
        }
    }
    wits_draw_pen(drawing, layer, wits_color_fade(color, fill));
    for (uint32_t i = 2; fill > 0 && i < count; i++)
        wits_draw_triangle(drawing, wt_lift(ring[0], y), wt_lift(ring[i - 1], y), wt_lift(ring[i], y));
    wits_draw_pen(drawing, layer, color);
    for (uint32_t i = 0, j = count - 1; i < count; j = i++)
        wits_draw_line(drawing, wt_lift(ring[j], y), wt_lift(ring[i], y));
}

static void draw_level_obstacle(const wt_obstacle *obstacle, wits_drawing *drawing)
{
    float foot = wt_shape_bounds(&obstacle->shape).min.y;
    bool on = obstacle->def.enabled;
    wits_color color = !on ? WITS_GREY : obstacle->carving ? WITS_VERMILION : WITS_ORANGE;
    draw_shape_shadow(drawing, &obstacle->shape, foot, WITS_LAYER_OBSTACLES, color, on ? 0.6f : 0);
    wits_draw_key(drawing, !on ? "obstacle, off" : obstacle->carving ? "obstacle, carving" : "obstacle");
}

void wits_level_draw(const wits_level *level, wits_drawing *drawing)
{
    if (!level || !drawing)
        return;
    bool geometry = wits_drawing_shows(drawing, WITS_LAYER_LEVEL);
    for (uint32_t slot = 0; geometry && slot < level->objects.count; slot++)
        draw_level_object(level, &level->objects.items[slot], drawing);
    for (uint32_t slot = 0; geometry && slot < wt_pool_span(&level->volume_pool); slot++) {
        if (!wt_pool_alive(&level->volume_pool, slot))
            continue;
        const wt_shape *shape = &level->volumes.items[slot].shape;
        draw_shape_shadow(drawing, shape, shape->center.y, WITS_LAYER_LEVEL, WITS_PURPLE, 0);
        wits_draw_key(drawing, "volume");
    }
    for (uint32_t slot = 0; slot < wt_pool_span(&level->obstacle_pool); slot++) {
        if (wt_pool_alive(&level->obstacle_pool, slot))
            draw_level_obstacle(&level->obstacles.items[slot], drawing);
    }
}
