// A drawing from above: where it goes on the page, and its layers one over another.
#include "picture/picture.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_MAP_HEIGHT = 1300,
    LEAST_MAP_SIDE = 160,
    BATCH = 2000, // shapes of one colour go into one path, so that no seams show between them
};

#define WALL_COLOR 0x3b414cffu

typedef struct extent {
    double least[2], most[2]; // x and z
} extent;

static void extend(extent *box, wits_layer layer, wits_vec3 point)
{
    // What an actor senses may reach far past where anything is.
    box += layer == WITS_LAYER_SIGHT || layer == WITS_LAYER_HEARING || layer == WITS_LAYER_RANGES;
    const double place[2] = {point.x, point.z};
    for (int i = 0; i < 2 && isfinite(point.x) && isfinite(point.z); i++) {
        box->least[i] = fmin(box->least[i], place[i]);
        box->most[i] = fmax(box->most[i], place[i]);
    }
}

static extent extent_of(const wits_picture *picture)
{
    if (picture->has_view)
        return (extent){{picture->view.min.x, picture->view.min.z},
                        {picture->view.max.x, picture->view.max.z}};
    const extent none = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    extent boxes[2] = {none, none};
    uint32_t count;
    const wits_triangle *triangles = wits_drawing_triangles(picture->drawing, &count);
    for (uint32_t i = 0; i < count; i++) {
        extend(boxes, triangles[i].layer, triangles[i].a);
        extend(boxes, triangles[i].layer, triangles[i].b);
        extend(boxes, triangles[i].layer, triangles[i].c);
    }
    const wits_line *lines = wits_drawing_lines(picture->drawing, &count);
    for (uint32_t i = 0; i < count; i++) {
        extend(boxes, lines[i].layer, lines[i].from);
        extend(boxes, lines[i].layer, lines[i].to);
    }
    const wits_label *labels = wits_drawing_labels(picture->drawing, &count);
    for (uint32_t i = 0; i < count; i++)
        extend(boxes, labels[i].layer, labels[i].at);
    extent box = boxes[isinf(boxes[0].least[0]) != 0];
    return isinf(box.least[0]) ? (extent){{-5, -5}, {5, 5}} : box;
}

wh_map wh_place_map(const wits_picture *picture, int top)
{
    extent box = extent_of(picture);
    double across = box.most[0] - box.least[0], down = box.most[1] - box.least[1];
    double furthest = fmax(fabs(box.most[0]), fabs(box.most[1]));
    double border = (picture->has_view ? 0 : 0.04 * fmax(across, down)) + 1e-3 + 1e-6 * furthest;
    across += border;
    down += border;
    double scale = fmin((WH_PAGE_WIDTH - 2 * WH_MARGIN) / across, MOST_MAP_HEIGHT / down);
    wh_map map = {.top = top, .x_scale = scale, .z_scale = picture->flipped ? -scale : scale};
    map.width = (int)fmax(across * scale, LEAST_MAP_SIDE);
    map.height = (int)fmax(down * scale, LEAST_MAP_SIDE);
    map.left = (WH_PAGE_WIDTH - map.width) / 2;
    map.x = (box.least[0] + box.most[0] - map.width / map.x_scale) / 2;
    map.z = (box.least[1] + box.most[1] - map.height / map.z_scale) / 2;
    return map;
}

typedef struct brush {
    cairo_t *page;
    const wits_picture *picture;
    const wh_map *map;
    wh_relief relief;
    wits_color color;
    double width; // 0 fills
    int shapes;   // in the path
    wh_spot end;  // of the last line
} brush;

static void finish_path(brush *pen)
{
    if (pen->shapes == 0)
        return;
    wh_set_color(pen->page, pen->color);
    cairo_set_line_width(pen->page, pen->width);
    (pen->width > 0 ? cairo_stroke : cairo_fill)(pen->page);
    pen->shapes = 0;
}

static void begin_shape(brush *pen, wits_color color, double width)
{
    if (color != pen->color || width != pen->width || pen->shapes == BATCH)
        finish_path(pen);
    pen->color = color;
    pen->width = width;
    pen->shapes++;
}

static void add_line(brush *pen, wits_color color, double width, wh_spot from, wh_spot to)
{
    begin_shape(pen, color, width);
    if (pen->shapes == 1 || from.across != pen->end.across || from.down != pen->end.down)
        cairo_move_to(pen->page, from.across, from.down);
    cairo_line_to(pen->page, to.across, to.down);
    pen->end = to;
}

static wh_spot spot_between(wh_spot a, wh_spot b, double share)
{
    return (wh_spot){a.across + (b.across - a.across) * share, a.down + (b.down - a.down) * share,
                     a.y + (b.y - a.y) * share};
}

// Cuts a line to the map and to the heights that are shown. False if nothing is left.
static bool cut_line(const brush *pen, wh_spot *from, wh_spot *to)
{
    const double starts[3] = {from->across, from->down, from->y}, ends[3] = {to->across, to->down, to->y};
    const double lows[3] = {-8, -8, pen->picture->low};
    const double highs[3] = {pen->map->width + 8, pen->map->height + 8, pen->picture->high};
    double first = 0, last = 1;
    for (int i = 0; i < 3; i++) {
        double way = ends[i] - starts[i];
        if (!isfinite(way) || fmax(starts[i], ends[i]) < lows[i] || fmin(starts[i], ends[i]) > highs[i])
            return false;
        if (way != 0) {
            first = fmax(first, ((way > 0 ? lows[i] : highs[i]) - starts[i]) / way);
            last = fmin(last, ((way > 0 ? highs[i] : lows[i]) - starts[i]) / way);
        }
    }
    wh_spot start = *from;
    *from = first > 0 ? spot_between(start, *to, first) : start;
    *to = last < 1 ? spot_between(start, *to, last) : *to;
    return first <= last;
}

// Adds the parts of a line of the ground that nothing covers.
static void add_ground_line(brush *pen, wits_layer layer, wits_color color, double width, wh_spot from,
                            wh_spot to)
{
    int steps = 1 + (int)(hypot(to.across - from.across, to.down - from.down) / 1.5), start = -1;
    for (int i = 0; i <= steps; i++) {
        bool shown =
            i < steps && wh_relief_shows(&pen->relief, spot_between(from, to, (i + 0.5) / steps), layer);
        if (!shown && start >= 0)
            add_line(pen, color, width, spot_between(from, to, (double)start / steps),
                     spot_between(from, to, (double)i / steps));
        start = !shown ? -1 : start < 0 ? i : start;
    }
}

// An upright triangle covers no pixel, so it is drawn as its top, or where the cut passes through it.
static void add_wall(brush *pen, const wits_triangle *triangle, double width)
{
    wh_spot p[3] = {wh_project(pen->map, triangle->a), wh_project(pen->map, triangle->b),
                    wh_project(pen->map, triangle->c)};
    double area = (p[1].across - p[0].across) * (p[2].down - p[0].down) -
                  (p[2].across - p[0].across) * (p[1].down - p[0].down);
    double longest = 0, top = fmax(p[0].y, fmax(p[1].y, p[2].y)), foot = fmin(p[0].y, fmin(p[1].y, p[2].y));
    for (int i = 0, j = 2; i < 3; j = i++)
        longest = fmax(longest, hypot(p[i].across - p[j].across, p[i].down - p[j].down));
    if (!(fabs(area) < 0.05 * longest * (top - foot) * pen->map->x_scale))
        return;
    wh_spot cut[3];
    int cuts = 0;
    double high = pen->picture->high;
    wits_color color =
        top - foot < 0.5 ? wits_color_fade(WALL_COLOR, 0.35f) : WALL_COLOR; // a step is no wall
    for (int i = 0, j = 2; i < 3; j = i++) {
        wh_spot from = p[j], to = p[i];
        if ((from.y > high) != (to.y > high)) {
            cut[cuts] = spot_between(from, to, (high - from.y) / (to.y - from.y));
            cut[cuts++].y = high;
        }
        if (top <= high && fmin(from.y, to.y) > foot + (top - foot) / 2 && cut_line(pen, &from, &to))
            add_ground_line(pen, WITS_LAYER_LEVEL, color, width, from, to);
    }
    if (cuts == 2 && cut_line(pen, &cut[0], &cut[1]))
        add_line(pen, WALL_COLOR, 1.5 * width, cut[0], cut[1]);
}

static void add_triangle(brush *pen, const wits_triangle *triangle)
{
    wh_spot a = wh_project(pen->map, triangle->a), b = wh_project(pen->map, triangle->b),
            c = wh_project(pen->map, triangle->c);
    double area = (b.across - a.across) * (c.down - a.down) - (c.across - a.across) * (b.down - a.down);
    if (!isfinite(area) || fmax(a.y, fmax(b.y, c.y)) < pen->picture->low ||
        fmin(a.y, fmin(b.y, c.y)) > pen->picture->high)
        return;
    begin_shape(pen, triangle->color, 0);
    const wh_spot corners[3] = {a, area > 0 ? b : c,
                                area > 0 ? c : b}; // all one way round, or overlaps cancel
    for (int i = 0; i < 3; i++)                    // cairo's fixed point overflows further out
        (i ? cairo_line_to : cairo_move_to)(pen->page, fmin(fmax(corners[i].across, -1e6), 1e6),
                                            fmin(fmax(corners[i].down, -1e6), 1e6));
    cairo_close_path(pen->page);
}

static void paint_layer(brush *pen, wits_layer layer)
{
    double width = pen->picture->line_widths[layer];
    if (wh_is_ground(layer)) // on a large level, full lines would be all that one sees
        width *= fmin(fmax(pen->map->x_scale / 8, 0.4), 1);
    uint32_t count;
    const wits_triangle *triangles = wits_drawing_triangles(pen->picture->drawing, &count);
    for (uint32_t i = 0; i < count && layer != WITS_LAYER_NAVMESH; i++) {
        if (triangles[i].layer == layer && layer != WITS_LAYER_LEVEL)
            add_triangle(pen, &triangles[i]);
        else if (triangles[i].layer == layer && width > 0)
            add_wall(pen, &triangles[i], width);
    }
    const wits_line *lines = wits_drawing_lines(pen->picture->drawing, &count);
    for (uint32_t i = 0; i < count && width > 0; i++) {
        wh_spot from = wh_project(pen->map, lines[i].from), to = wh_project(pen->map, lines[i].to);
        if (lines[i].layer != layer || !cut_line(pen, &from, &to))
            continue;
        if (layer == WITS_LAYER_NAVMESH)
            add_ground_line(pen, layer, lines[i].color, width, from, to);
        else
            add_line(pen, lines[i].color, width, from, to);
    }
    finish_path(pen);
}

static bool has_ground(const wits_drawing *drawing)
{
    uint32_t count;
    const wits_triangle *triangles = wits_drawing_triangles(drawing, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (wh_is_ground(triangles[i].layer))
            return true;
    }
    return false;
}

bool wh_paint_map(cairo_t *page, const wits_picture *picture, const wh_map *map)
{
    brush pen = {page, picture, map, .relief = {picture, map, NULL}};
    cairo_save(page);
    cairo_translate(page, map->left, map->top);
    cairo_rectangle(page, 0, 0, map->width, map->height);
    cairo_clip(page);
    bool painted = !has_ground(picture->drawing) || wh_paint_relief(page, &pen.relief);
    // A track and a table are ground too, and trails lie under those who left them.
    static const wits_layer lowest[] = {WITS_LAYER_LEVEL, WITS_LAYER_NAVMESH, WITS_LAYER_TRACK,
                                        WITS_LAYER_TABLE, WITS_LAYER_SIGHT,   WITS_LAYER_RACING_LINE,
                                        WITS_LAYER_TRAILS};
    uint32_t done = 1u << WITS_LAYER_ACTORS;
    for (size_t i = 0; painted && i < sizeof lowest / sizeof *lowest; i++) {
        paint_layer(&pen, lowest[i]);
        done |= 1u << lowest[i];
    }
    for (wits_layer layer = 0; painted && wits_layer_name(layer); layer++) {
        if (!(done >> layer & 1))
            paint_layer(&pen, layer);
    }
    paint_layer(&pen, WITS_LAYER_ACTORS);
    painted = painted && wh_paint_labels(page, picture, map);
    cairo_restore(page);
    free(pen.relief.pixels);
    return painted;
}
