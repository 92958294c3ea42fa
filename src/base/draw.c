#include "base/math.h"
#include "base/text.h"

#include <wits/draw.h>

struct wits_drawing {
    wt_env env;
    WT_ARRAY(wits_line) lines;
    WT_ARRAY(wits_triangle) triangles;
    WT_ARRAY(wits_label) labels;
    WT_ARRAY(wits_key) keys;
    uint32_t layers;
    wits_layer layer; // of the pen
    wits_color color;
    bool incomplete;
};

const char *wits_layer_name(wits_layer layer)
{
    static const char *const names[] = {
        "level",     "navmesh", "links",   "obstacles",   "paths",    "routes",     "actors",
        "avoidance", "sight",   "hearing", "contacts",    "memories", "items",      "triggers",
        "ranges",    "states",  "track",   "racing_line", "table",    "prediction", "trails",
    };
    return (uint32_t)layer < WT_COUNT(names) ? names[layer] : NULL;
}

wits_color wits_color_of(uint32_t index)
{
    static const wits_color colors[] = {WITS_BLUE, WITS_ORANGE,    WITS_TEAL,   WITS_PURPLE,
                                        WITS_SKY,  WITS_VERMILION, WITS_YELLOW, WITS_INK};
    return colors[index % WT_COUNT(colors)];
}

wits_color wits_color_fade(wits_color color, float opacity)
{
    return (color & 0xffffff00u) | (uint32_t)wt_clamp_int(wt_round_int(opacity * 255), 0, 255);
}

wits_status wits_drawing_create(const wits_services *services, wits_drawing **drawing, wits_error *error)
{
    WT_TRY(wt_object_create(services, sizeof **drawing, drawing, error));
    wits_drawing_clear(*drawing, WITS_ALL_LAYERS);
    return WITS_OK;
}

void wits_drawing_destroy(wits_drawing *drawing)
{
    if (!drawing)
        return;
    wt_array_free(&drawing->env, &drawing->lines);
    wt_array_free(&drawing->env, &drawing->triangles);
    wt_array_free(&drawing->env, &drawing->labels);
    wt_array_free(&drawing->env, &drawing->keys);
    wt_object_destroy(&drawing->env);
}

void wits_drawing_clear(wits_drawing *drawing, uint32_t layers)
{
    if (!drawing)
        return;
    drawing->lines.count = drawing->triangles.count = drawing->labels.count = drawing->keys.count = 0;
    drawing->layers = layers;
    drawing->incomplete = false;
    wits_draw_pen(drawing, WITS_LAYER_LEVEL, WITS_INK);
}

wits_bool wits_drawing_shows(const wits_drawing *drawing, wits_layer layer)
{
    return drawing && (uint32_t)layer < 32 && (drawing->layers >> layer & 1);
}

wits_status wits_drawing_status(const wits_drawing *drawing)
{
    return !drawing ? WITS_INVALID_ARGUMENT : drawing->incomplete ? WITS_OUT_OF_MEMORY : WITS_OK;
}

static const void *give_drawn(const void *items, uint32_t drawn, uint32_t *count)
{
    if (count)
        *count = drawn;
    return items;
}

#define GIVE_DRAWN(list)                                                                                     \
    (drawing ? give_drawn(drawing->list.items, drawing->list.count, count) : give_drawn(NULL, 0, count))

const wits_line *wits_drawing_lines(const wits_drawing *drawing, uint32_t *count)
{
    return GIVE_DRAWN(lines);
}

const wits_triangle *wits_drawing_triangles(const wits_drawing *drawing, uint32_t *count)
{
    return GIVE_DRAWN(triangles);
}

const wits_label *wits_drawing_labels(const wits_drawing *drawing, uint32_t *count)
{
    return GIVE_DRAWN(labels);
}

const wits_key *wits_drawing_keys(const wits_drawing *drawing, uint32_t *count)
{
    return GIVE_DRAWN(keys);
}

void wits_draw_pen(wits_drawing *drawing, wits_layer layer, wits_color color)
{
    if (!drawing)
        return;
    drawing->layer = layer;
    drawing->color = color;
}

static bool pen_is_down(const wits_drawing *drawing)
{
    return drawing && wits_drawing_shows(drawing, drawing->layer);
}

void wits_draw_line(wits_drawing *drawing, wits_vec3 from, wits_vec3 to)
{
    if (!pen_is_down(drawing) || !wt_finite3(from) || !wt_finite3(to))
        return;
    wits_line line = {from, to, drawing->color, drawing->layer};
    drawing->incomplete |= !wt_array_push(&drawing->env, &drawing->lines, line);
}

void wits_draw_triangle(wits_drawing *drawing, wits_vec3 a, wits_vec3 b, wits_vec3 c)
{
    if (!pen_is_down(drawing) || !wt_finite3(a) || !wt_finite3(b) || !wt_finite3(c))
        return;
    wits_triangle triangle = {a, b, c, drawing->color, drawing->layer};
    drawing->incomplete |= !wt_array_push(&drawing->env, &drawing->triangles, triangle);
}

void wits_draw_arrow(wits_drawing *drawing, wits_vec3 from, wits_vec3 to)
{
    float head = wt_min(0.3f * wt_distance3(from, to), 0.6f);
    wits_vec3 along = wt_unit3(wt_sub3(to, from)), neck = wt_along3(to, along, -head);
    wits_vec3 across = wt_lift(wt_left2(wt_flat(along)), 0);
    wits_draw_line(drawing, from, to);
    wits_draw_line(drawing, to, wt_along3(neck, across, head / 2));
    wits_draw_line(drawing, to, wt_along3(neck, across, -head / 2));
}

static void draw_round(wits_drawing *drawing, wits_vec3 center, float radius, bool filled)
{
    if (!pen_is_down(drawing))
        return;
    int32_t sides = wt_clamp_int(wt_round_int(12 + 8 * radius), 12, 64);
    wt_vec2 turn = wt_heading2(2 * WT_PI / (float)sides), spoke = wt_v2(radius, 0);
    for (int32_t side = 0; side < sides; side++) {
        wits_vec3 from = wt_add3(center, wt_lift(spoke, 0));
        spoke = wt_turn2(spoke, turn);
        wits_vec3 to = wt_add3(center, wt_lift(spoke, 0));
        if (filled)
            wits_draw_triangle(drawing, center, from, to);
        else
            wits_draw_line(drawing, from, to);
    }
}

void wits_draw_circle(wits_drawing *drawing, wits_vec3 center, float radius)
{
    draw_round(drawing, center, radius, false);
}

void wits_draw_disc(wits_drawing *drawing, wits_vec3 center, float radius)
{
    draw_round(drawing, center, radius, true);
}

void wits_draw_cross(wits_drawing *drawing, wits_vec3 center, float radius)
{
    wits_vec3 rising = wt_v3(radius, 0, radius), falling = wt_v3(radius, 0, -radius);
    wits_draw_line(drawing, wt_sub3(center, rising), wt_add3(center, rising));
    wits_draw_line(drawing, wt_sub3(center, falling), wt_add3(center, falling));
}

void wits_draw_label(wits_drawing *drawing, wits_vec3 at, const char *text)
{
    if (!pen_is_down(drawing) || !text || !wt_finite3(at))
        return;
    wits_label label = {.at = at, .color = drawing->color, .layer = drawing->layer};
    wt_copy_text(label.text, sizeof label.text, text);
    drawing->incomplete |= !wt_array_push(&drawing->env, &drawing->labels, label);
}

void wits_draw_key(wits_drawing *drawing, const char *text)
{
    if (!pen_is_down(drawing) || !text)
        return;
    wits_key key = {.color = drawing->color, .layer = drawing->layer};
    wt_copy_text(key.text, sizeof key.text, text);
    for (uint32_t i = 0; i < drawing->keys.count; i++) {
        if (memcmp(&drawing->keys.items[i], &key, sizeof key) == 0)
            return;
    }
    drawing->incomplete |= !wt_array_push(&drawing->env, &drawing->keys, key);
}
