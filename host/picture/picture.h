// What the files of picture/ share. Lengths are in pixels.
#pragma once

#include <wits/host/picture.h>

#include "list.h"

#include <cairo.h>

#define WH_PAGE_WIDTH 1600
#define WH_MARGIN 64
#define WH_PAPER 0xfbfaf7ffu
#define WH_FAINT_INK 0x6b7280ffu
#define WH_RULE 0xd8d6d0ffu

typedef struct wh_caption {
    char text[256];
} wh_caption;

typedef struct wh_series {
    size_t chart;
    wits_key key;
    wits_series_style style;
    float *x, *y; // one block
    uint32_t count;
} wh_series;

typedef struct wh_chart {
    wh_caption title, x_caption, y_caption;
} wh_chart;

struct wits_picture {
    wits_error failure; // the first
    wh_caption title, subtitle;

    const wits_drawing *drawing;
    float low, high;
    bool has_view, flipped;
    wits_bounds view;
    float line_widths[32];

    bool has_ramp;
    wh_caption ramp_caption;
    float ramp_low, ramp_high;

    WH_LIST(wh_chart) charts;
    WH_LIST(wh_series) series;
};

/// Where the drawing falls on the page.
typedef struct wh_map {
    int left, top, width, height;
    double x, z;             // of the world, at the top left
    double x_scale, z_scale; // pixels to the metre; negative for z when flipped
} wh_map;

/// Within the map, and with y still the height.
typedef struct wh_spot {
    double across, down, y;
} wh_spot;

static inline wh_spot wh_project(const wh_map *map, wits_vec3 point)
{
    return (wh_spot){(point.x - map->x) * map->x_scale, (point.z - map->z) * map->z_scale, point.y};
}

static inline bool wh_is_ground(wits_layer layer)
{
    return layer == WITS_LAYER_LEVEL || layer == WITS_LAYER_NAVMESH;
}

/// The level and the navmesh from above, with a height for each pixel.
typedef struct wh_relief {
    const wits_picture *picture;
    const wh_map *map;
    struct wh_relief_pixel *pixels;
} wh_relief;

/// False when memory ran out. Free `pixels` afterwards.
bool wh_paint_relief(cairo_t *page, wh_relief *relief);
/// Whether nothing hides that spot of the level or the navmesh.
bool wh_relief_shows(const wh_relief *relief, wh_spot spot, wits_layer layer);

wh_map wh_place_map(const wits_picture *picture, int top);
/// False when memory ran out.
bool wh_paint_map(cairo_t *page, const wits_picture *picture, const wh_map *map);
bool wh_paint_labels(cairo_t *page, const wits_picture *picture, const wh_map *map);
/// The numbers round the map, and the scale bar and the legend below it. Returns where they end.
double wh_paint_surround(cairo_t *page, const wits_picture *picture, const wh_map *map);
/// Returns where it ends.
double wh_paint_chart(cairo_t *page, const wits_picture *picture, size_t chart, double top);

// The pen

typedef struct wh_text_style {
    double size;
    wits_color color;
    double anchor; // 0 puts the text's start at x, and 1 its end
    bool bold;
} wh_text_style;

void wh_set_color(cairo_t *page, wits_color color);
double wh_text_width(cairo_t *page, wh_text_style style, const char *text);
/// `y` is the middle of the line. A halo is for text over a map.
void wh_put_text(cairo_t *page, wh_text_style style, double x, double y, const char *text);
void wh_put_haloed_text(cairo_t *page, wh_text_style style, double x, double y, const char *text);
void wh_put_rule(cairo_t *page, wits_color color, double width, double x0, double y0, double x1, double y1);
/// 1, 2 or 5 times a power of ten, and at least `least`.
double wh_round_step(double least);

/// Keys flow from left to right between two margins, and wrap.
typedef struct wh_legend {
    double left, right;
    double x, y; // of the next key
} wh_legend;

/// Makes room for something that wide, and returns where it starts.
double wh_legend_place(wh_legend *legend, double width);
void wh_put_key(cairo_t *page, wh_legend *legend, const wits_key *key, bool as_line);
