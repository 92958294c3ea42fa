// A level's debug view.
#include "level/internal.h"

#define LEVEL_GROUND_COLOR 0xebe7deffu
#define LEVEL_BARRED_COLOR 0x7d828bffu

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

static void draw_level_obstacle(const wt_obstacle *obstacle, wits_drawing *drawing)
{
    float foot = wt_shape_bounds(&obstacle->shape).min.y;
    bool on = obstacle->def.enabled;
    wits_color color = !on ? WITS_GREY : obstacle->carving ? WITS_VERMILION : WITS_ORANGE;
    wt_draw_shape(drawing, &obstacle->shape, foot, WITS_LAYER_OBSTACLES, color, on ? 0.6f : 0);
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
        wt_draw_shape(drawing, shape, shape->center.y, WITS_LAYER_LEVEL, WITS_PURPLE, 0);
        wits_draw_key(drawing, "volume");
    }
    for (uint32_t slot = 0; slot < wt_pool_span(&level->obstacle_pool); slot++) {
        if (wt_pool_alive(&level->obstacle_pool, slot))
            draw_level_obstacle(&level->obstacles.items[slot], drawing);
    }
}
