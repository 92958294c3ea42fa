// What is written on and round a map: labels, coordinates, the scale bar and the legend.
#include "picture/picture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CELL = 4, // of the grid that records where labels stand
    LABEL_HEIGHT = 18,
    MOST_KEYS = 60,
};

typedef struct label_grid {
    bool *taken;
    int columns, rows;
} label_grid;

static bool claim(label_grid *grid, double left, double middle, double width)
{
    int x0 = (int)floor(left / CELL), x1 = (int)ceil((left + width) / CELL);
    int y0 = (int)floor((middle - LABEL_HEIGHT / 2.0) / CELL), y1 = y0 + LABEL_HEIGHT / CELL + 1;
    if (x0 < 0 || y0 < 0 || x1 > grid->columns || y1 > grid->rows)
        return false;
    for (int y = y0; y < y1; y++) {
        if (memchr(grid->taken + y * grid->columns + x0, true, (size_t)(x1 - x0)))
            return false;
    }
    for (int y = y0; y < y1; y++)
        memset(grid->taken + y * grid->columns + x0, true, (size_t)(x1 - x0));
    return true;
}

// Pale colours suit marks and not text.
static wits_color legible(wits_color color)
{
    wits_color dark = 255;
    for (int shift = 8; shift < 32; shift += 8)
        dark |= (color >> shift & 255) * 5 / 8 << shift;
    return dark;
}

static void put_label(cairo_t *page, label_grid *grid, const wits_label *label, wh_spot spot)
{
    static const double sides[8][2] = {{1, -1},   {1, 1},   {-1, -1}, {-1, 1},
                                       {0, -1.5}, {0, 1.5}, {1.4, 0}, {-1.4, 0}};
    wh_text_style style = {.size = 14, .color = legible(label->color), .bold = true};
    double width = wh_text_width(page, style, label->text) + 4;
    for (int tried = 0; tried < 24; tried++) {
        const double *side = sides[tried % 8];
        int ring = tried / 8;
        double reach = 11 + 20 * ring, x = spot.across + side[0] * reach,
               y = spot.down + side[1] * (reach + 2);
        double left = x - (side[0] > 0 ? 0 : side[0] < 0 ? width : width / 2);
        if (!claim(grid, left, y, width))
            continue;
        if (ring > 0)
            wh_put_rule(page, wits_color_fade(style.color, 0.5f), 1, spot.across, spot.down, x, y);
        wh_put_haloed_text(page, style, left + 2, y, label->text);
        return;
    }
}

static bool label_is_shown(const wits_picture *picture, const wh_map *map, wh_spot spot)
{
    return spot.across >= 0 && spot.across <= map->width && spot.down >= 0 && spot.down <= map->height &&
           spot.y >= picture->low && spot.y <= picture->high;
}

bool wh_paint_labels(cairo_t *page, const wits_picture *picture, const wh_map *map)
{
    label_grid grid = {.columns = map->width / CELL, .rows = map->height / CELL};
    grid.taken = calloc((size_t)grid.columns * (size_t)grid.rows, sizeof *grid.taken);
    if (!grid.taken)
        return false;
    uint32_t count;
    const wits_label *labels = wits_drawing_labels(picture->drawing, &count);
    for (int pass = 0; pass < 2; pass++) { // first keep the things themselves clear
        for (uint32_t i = 0; i < count; i++) {
            wh_spot spot = wh_project(map, labels[i].at);
            if (!label_is_shown(picture, map, spot) || !labels[i].text[0])
                continue;
            if (pass == 0)
                claim(&grid, spot.across - 4, spot.down, 8);
            else
                put_label(page, &grid, &labels[i], spot);
        }
    }
    free(grid.taken);
    return true;
}

static void put_coordinates(cairo_t *page, const wh_map *map, bool along_x)
{
    double start = along_x ? map->x : map->z, scale = along_x ? map->x_scale : map->z_scale;
    double length = along_x ? map->width : map->height, step = wh_round_step(110 / map->x_scale);
    double first = ceil(fmin(start, start + length / scale) / step);
    double left = map->left, bottom = map->top + map->height;
    for (int i = 0; i < 32; i++) {
        double value = (first + i) * step, place = round((value - start) * scale) + 0.5;
        if (place < 0 || place > length)
            continue;
        char text[32];
        snprintf(text, sizeof text, "%.8g", value + 0.0);
        wh_text_style style = {.size = 13, .color = WH_FAINT_INK, .anchor = along_x ? 0.5 : 1};
        if (along_x) {
            wh_put_rule(page, WH_FAINT_INK, 1, left + place, bottom, left + place, bottom + 5);
            wh_put_text(page, style, left + place, bottom + 17, text);
        } else {
            wh_put_rule(page, WH_FAINT_INK, 1, left - 5, map->top + place, left, map->top + place);
            wh_put_text(page, style, left - 9, map->top + place, text);
        }
    }
    wh_text_style axis = {.size = 14, .color = WH_FAINT_INK, .bold = true};
    wh_put_text(page, axis, along_x ? left + map->width + 8 : left - 4, along_x ? bottom : map->top - 12,
                along_x ? "x" : "z");
}

// Returns where it starts.
static double put_scale_bar(cairo_t *page, const wh_map *map, double y)
{
    double metres = wh_round_step(90 / map->x_scale), length = metres * map->x_scale;
    double left = WH_PAGE_WIDTH - WH_MARGIN - length;
    wh_set_color(page, WITS_INK);
    cairo_set_line_width(page, 1);
    cairo_rectangle(page, left, y - 3.5, length, 7);
    cairo_stroke(page);
    cairo_rectangle(page, left, y - 3.5, length / 2, 7);
    cairo_fill(page);
    char text[32];
    snprintf(text, sizeof text, metres < 1000 ? "%g m" : "%g km", metres < 1000 ? metres : metres / 1000);
    wh_text_style style = {.size = 16, .color = WITS_INK, .anchor = 1};
    wh_put_text(page, style, left - 10, y, text);
    return left - 10 - wh_text_width(page, style, text);
}

static void put_ramp(cairo_t *page, const wits_picture *picture, wh_legend *legend)
{
    enum {
        LENGTH = 180
    };
    char before[300], after[32];
    snprintf(before, sizeof before, "%s   %.3g", picture->ramp_caption.text, picture->ramp_low);
    snprintf(after, sizeof after, "%.3g", picture->ramp_high);
    wh_text_style style = {.size = 16, .color = WITS_INK};
    double lead = wh_text_width(page, style, before) + 8;
    double x = wh_legend_place(legend, lead + LENGTH + 8 + wh_text_width(page, style, after));
    wh_put_text(page, style, x, legend->y, before);
    for (int i = 0; i < LENGTH; i += 3) {
        wh_set_color(page, wits_color_ramp((float)i / (LENGTH - 3)));
        cairo_rectangle(page, round(x + lead) + i, legend->y - 7, 4, 14);
        cairo_fill(page);
    }
    wh_put_text(page, style, x + lead + LENGTH + 8, legend->y, after);
}

// Whether the key's colour is that of lines alone.
static bool keys_lines(const wits_drawing *drawing, const wits_key *key)
{
    uint32_t count;
    const wits_triangle *triangles = wits_drawing_triangles(drawing, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (triangles[i].layer == key->layer && triangles[i].color >> 8 == key->color >> 8)
            return false;
    }
    return true;
}

double wh_paint_surround(cairo_t *page, const wits_picture *picture, const wh_map *map)
{
    wh_set_color(page, WH_RULE);
    cairo_set_line_width(page, 1);
    cairo_rectangle(page, map->left - 0.5, map->top - 0.5, map->width + 1, map->height + 1);
    cairo_stroke(page);
    put_coordinates(page, map, true);
    put_coordinates(page, map, false);

    double y = map->top + map->height + 56;
    wh_legend legend = {WH_MARGIN, put_scale_bar(page, map, y) - 30, WH_MARGIN, y};
    uint32_t count;
    const wits_key *keys = wits_drawing_keys(picture->drawing, &count);
    for (uint32_t i = 0; i < count && i < MOST_KEYS; i++)
        wh_put_key(page, &legend, &keys[i], keys_lines(picture->drawing, &keys[i]));
    if (count > MOST_KEYS) {
        wits_key rest = {0};
        snprintf(rest.text, sizeof rest.text, "and %u more", count - MOST_KEYS);
        wh_put_key(page, &legend, &rest, true);
    }
    if (picture->has_ramp)
        put_ramp(page, picture, &legend);
    return legend.y + 24;
}
