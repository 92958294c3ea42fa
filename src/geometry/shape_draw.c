#include "geometry/shape.h"

enum {
    ROUNDED_CORNER_STEPS = 24 // in a whole turn
};

void wt_draw_shape(wits_drawing *drawing, const wt_shape *shape, float y, wits_layer layer, wits_color color,
                   float fill)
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
