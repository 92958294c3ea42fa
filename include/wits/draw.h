// Draw lists. Each part of wits adds its debug view to one, and a picture or an engine renders it.
#pragma once

#include <wits/base.h>

/// A part of a debug drawing. These have nothing to do with the layers that rays and senses filter by.
typedef int32_t wits_layer;
enum {
    WITS_LAYER_LEVEL = 0,
    WITS_LAYER_NAVMESH = 1,
    WITS_LAYER_LINKS = 2,
    WITS_LAYER_OBSTACLES = 3, ///< With the holes that they carve.
    WITS_LAYER_PATHS = 4,     ///< With corners and destinations.
    WITS_LAYER_ROUTES = 5,
    WITS_LAYER_ACTORS = 6,
    WITS_LAYER_AVOIDANCE = 7,
    WITS_LAYER_SIGHT = 8,
    WITS_LAYER_HEARING = 9,
    WITS_LAYER_CONTACTS = 10,
    WITS_LAYER_MEMORIES = 11,
    WITS_LAYER_ITEMS = 12,
    WITS_LAYER_TRIGGERS = 13,
    WITS_LAYER_RANGES = 14, ///< Home, leash, lose and attack.
    WITS_LAYER_STATES = 15, ///< Labels of state and target.
    WITS_LAYER_TRACK = 16,
    WITS_LAYER_RACING_LINE = 17,
    WITS_LAYER_TABLE = 18,
    WITS_LAYER_PREDICTION = 19,
    WITS_LAYER_TRAILS = 20, ///< Where things have been. Drawn by tools, since wits keeps no history.
};
#define WITS_ALL_LAYERS 0xffffffffu

/// Such as "navmesh". Null past the last layer.
WITS_API const char *wits_layer_name(wits_layer layer);

/// 0xRRGGBBAA. These stay apart for viewers who cannot tell red from green (Okabe and Ito, 2008).
typedef uint32_t wits_color;
#define WITS_ORANGE 0xe69f00ffu
#define WITS_SKY 0x56b4e9ffu
#define WITS_TEAL 0x009e73ffu
#define WITS_YELLOW 0xf0e442ffu
#define WITS_BLUE 0x0072b2ffu
#define WITS_VERMILION 0xd55e00ffu
#define WITS_PURPLE 0xcc79a7ffu
#define WITS_INK 0x222831ffu
#define WITS_GREY 0x8a9099ffu

/// One of those colours for each index, round and round.
WITS_API wits_color wits_color_of(uint32_t index);
/// The colour with its opacity set, from 0 to 1.
WITS_API wits_color wits_color_fade(wits_color color, float opacity);

/// A line to draw.
typedef struct wits_line {
    wits_vec3 from, to;
    wits_color color;
    wits_layer layer;
} wits_line;

/// A filled triangle to draw.
typedef struct wits_triangle {
    wits_vec3 a, b, c;
    wits_color color;
    wits_layer layer;
} wits_triangle;

/// Text to draw at a point.
typedef struct wits_label {
    wits_vec3 at;
    wits_color color;
    wits_layer layer;
    char text[WITS_NAME_SIZE]; ///< UTF-8. It may hold users' names: show it as text, never as markup.
} wits_label;

/// What a colour means, for a legend.
typedef struct wits_key {
    wits_color color;
    wits_layer layer;
    char text[WITS_NAME_SIZE];
} wits_key;

/// Lines, triangles and labels, each in a layer.
typedef struct wits_drawing wits_drawing;

/// An empty drawing.
WITS_API wits_status wits_drawing_create(const wits_services *services, wits_drawing **drawing,
                                         wits_error *error);
WITS_API void wits_drawing_destroy(wits_drawing *drawing);

/// Empties the drawing, keeps its memory, and sets the layers that it takes (bit n for layer n).
WITS_API void wits_drawing_clear(wits_drawing *drawing, uint32_t layers);
/// Whether it takes that layer.
WITS_API wits_bool wits_drawing_shows(const wits_drawing *drawing, wits_layer layer);
/// WITS_OUT_OF_MEMORY if anything was left out since the drawing was last cleared.
WITS_API wits_status wits_drawing_status(const wits_drawing *drawing);

/// The arrays stay valid until the drawing is added to.
WITS_API const wits_line *wits_drawing_lines(const wits_drawing *drawing, uint32_t *count);
WITS_API const wits_triangle *wits_drawing_triangles(const wits_drawing *drawing, uint32_t *count);
WITS_API const wits_label *wits_drawing_labels(const wits_drawing *drawing, uint32_t *count);
WITS_API const wits_key *wits_drawing_keys(const wits_drawing *drawing, uint32_t *count);

/// Sets the layer and the colour of what is drawn next.
WITS_API void wits_draw_pen(wits_drawing *drawing, wits_layer layer, wits_color color);
WITS_API void wits_draw_line(wits_drawing *drawing, wits_vec3 from, wits_vec3 to);
WITS_API void wits_draw_arrow(wits_drawing *drawing, wits_vec3 from, wits_vec3 to);
WITS_API void wits_draw_triangle(wits_drawing *drawing, wits_vec3 a, wits_vec3 b, wits_vec3 c);
/// Circles, discs and crosses lie level.
WITS_API void wits_draw_circle(wits_drawing *drawing, wits_vec3 center, float radius);
WITS_API void wits_draw_disc(wits_drawing *drawing, wits_vec3 center, float radius);
WITS_API void wits_draw_cross(wits_drawing *drawing, wits_vec3 center, float radius);
/// Longer text is cut at a whole character.
WITS_API void wits_draw_label(wits_drawing *drawing, wits_vec3 at, const char *text);
/// Says what the pen's colour means. Saying it again adds nothing.
WITS_API void wits_draw_key(wits_drawing *drawing, const char *text);
