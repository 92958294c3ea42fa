// The level and the navmesh, painted pixel by pixel: no order of whole triangles could get every overlap
// right, and a height for each pixel also gives shadows, which let the eye read storeys from straight above.
#include "picture/picture.h"

#include <math.h>
#include <stdlib.h>

#define NO_HEIGHT (-1e30f)
// How far the navmesh may lie under the level's surface and still be the ground of that surface, in metres.
#define NAVMESH_SLACK 0.45f
#define CUT_COLOR 0x4a505bffu

typedef struct wh_relief_pixel {
    float level_y, navmesh_y;
    float over_y; // the lowest surface over the cut
    float light;
    wits_color level_color, navmesh_color;
    bool over_faces_up, has_underside;
} pixel;

typedef struct facet {
    const wits_triangle *triangle;
    bool faces_up;
    float light;
} facet;

static float level_top(const pixel *p)
{
    return fmaxf(p->level_y, p->navmesh_y);
}

// Between an underside and a top, where no one can stand, the cut goes through a solid.
static bool is_cut_through(const pixel *p)
{
    return p->over_faces_up && p->has_underside && p->navmesh_y == NO_HEIGHT;
}

static void mark_pixel(const wits_picture *picture, pixel *p, const facet *face, float y)
{
    wits_color color = face->triangle->color;
    if (face->triangle->layer == WITS_LAYER_NAVMESH) {
        if (y >= picture->low && y <= picture->high && y >= p->navmesh_y) {
            p->navmesh_y = y;
            p->navmesh_color = color;
        }
    } else if (y > picture->high) {
        if (y < p->over_y) {
            p->over_y = y;
            p->over_faces_up = face->faces_up;
        }
    } else if (!face->faces_up) { // a ceiling, which would hide the room
        p->has_underside = true;
    } else if (y >= p->level_y) {
        p->level_y = y;
        p->level_color = color;
        p->light = face->light;
    }
}

// Where the middle of a row of pixels crosses the triangle.
static void row_span(const wh_spot corners[3], double down, double *left, double *right)
{
    *left = INFINITY;
    *right = -INFINITY;
    for (int i = 0, j = 2; i < 3; j = i++) {
        wh_spot a = corners[corners[i].down < corners[j].down ? i : j];
        wh_spot b = corners[corners[i].down < corners[j].down ? j : i];
        if (down < a.down || down >= b.down)
            continue;
        double across = a.across + (b.across - a.across) * (down - a.down) / (b.down - a.down);
        *left = fmin(*left, across);
        *right = fmax(*right, across);
    }
}

static int first_pixel_from(double place, int count)
{
    return (int)fmin(fmax(ceil(place - 0.5), 0), count);
}

static void mark_triangle(wh_relief *relief, const wits_triangle *triangle)
{
    const wh_map *map = relief->map;
    wh_spot corners[3] = {wh_project(map, triangle->a), wh_project(map, triangle->b),
                          wh_project(map, triangle->c)};
    wh_spot a = corners[0], b = corners[1], c = corners[2];
    double area = (b.across - a.across) * (c.down - a.down) - (c.across - a.across) * (b.down - a.down);
    if (!(fabs(area) > 1e-9))
        return;
    double rise_across = ((b.y - a.y) * (c.down - a.down) - (c.y - a.y) * (b.down - a.down)) / area;
    double rise_down = ((c.y - a.y) * (b.across - a.across) - (b.y - a.y) * (c.across - a.across)) / area;
    double east = rise_across * map->x_scale, south = rise_down * map->x_scale;
    double lit = (1 + 0.6 * (east + south)) / sqrt(1 + east * east + south * south); // from the top left
    facet face = {triangle, (area < 0) == (map->z_scale > 0), (float)(0.72 + 0.28 * lit)};

    int end_row = first_pixel_from(fmax(a.down, fmax(b.down, c.down)), map->height);
    for (int row = first_pixel_from(fmin(a.down, fmin(b.down, c.down)), map->height); row < end_row; row++) {
        double left, right, row_y = a.y + rise_down * (row + 0.5 - a.down);
        row_span(corners, row + 0.5, &left, &right);
        for (int x = first_pixel_from(left, map->width), end = first_pixel_from(right, map->width); x < end;
             x++)
            mark_pixel(relief->picture, &relief->pixels[row * map->width + x], &face,
                       (float)(row_y + rise_across * (x + 0.5 - a.across)));
    }
}

static float shown_height(const wh_relief *relief, const pixel *p)
{
    return is_cut_through(p) ? relief->picture->high : p->level_y;
}

// A high sun at the top left throws short shadows along the diagonal. They are then blurred a little.
static void cast_shadows(const wh_relief *relief, float *shade)
{
    int width = relief->map->width, height = relief->map->height;
    float fall = (float)(5 / relief->map->x_scale); // metres to a pixel
    for (int start = 1 - height; start < width; start++) {
        float ceiling = NO_HEIGHT;
        for (int row = start < 0 ? -start : 0; row < height && start + row < width; row++) {
            int i = row * width + start + row;
            float y = shown_height(relief, &relief->pixels[i]);
            ceiling = fmaxf(ceiling - fall, y);
            shade[i] = y == NO_HEIGHT ? 0 : fminf((ceiling - y) / (3 * fall), 1);
        }
    }
    for (int pass = 0; pass < 2; pass++) {
        int step = pass ? width : 1;
        for (int i = step; i < width * height; i++)
            shade[i] += 0.55f * (shade[i - step] - shade[i]);
        for (int i = width * height - step; i-- > 0;)
            shade[i] += 0.55f * (shade[i + step] - shade[i]);
    }
}

typedef struct tone {
    float channels[3];
} tone;

static tone blend(tone under, wits_color color, float share)
{
    share *= (float)(color & 255) / 255;
    for (int i = 0; i < 3; i++)
        under.channels[i] += ((float)(color >> (24 - 8 * i) & 255) - under.channels[i]) * share;
    return under;
}

// `rise` is from 0 on the lowest ground to 1 on the highest.
static uint32_t pixel_color(const wits_picture *picture, const pixel *p, float rise, float shadow)
{
    if (is_cut_through(p))
        return 0xff000000u | CUT_COLOR >> 8;
    tone color = blend((tone){{0}}, WH_PAPER, 1);
    bool below_storey = p->level_y < picture->low && p->navmesh_y == NO_HEIGHT;
    if (p->level_y != NO_HEIGHT)
        color = blend(color, p->level_color, 1);
    if (p->navmesh_y != NO_HEIGHT) // where something covers it, a hint of it shows through
        color = blend(color, p->navmesh_color, p->navmesh_y + NAVMESH_SLACK >= p->level_y ? 1 : 0.2f);
    if (level_top(p) != NO_HEIGHT) {
        float light = p->light * (0.9f + 0.1f * rise);
        color = blend(blend(color, 0xffffffffu, 0.3f * rise + fmaxf(light - 1, 0)), 0x1c2436ffu,
                      fmaxf(1 - light, 0));
        color = blend(color, 0x1c2436ffu, 0.22f * shadow);
    }
    color = blend(color, WH_PAPER, below_storey ? 0.7f : 0);
    uint32_t packed = 255;
    for (int i = 0; i < 3; i++)
        packed = packed << 8 | (uint32_t)lroundf(fminf(fmaxf(color.channels[i], 0), 255));
    return packed;
}

// Whether the ground drops away beside a pixel, as it does at the edge of a sheet, which has no wall to draw.
static bool is_brink(const wh_relief *relief, int x, int row)
{
    int width = relief->map->width;
    if (x == 0 || row == 0 || x + 1 == width || row + 1 == relief->map->height)
        return false;
    const pixel *p = &relief->pixels[row * width + x];
    float lowest = fminf(fminf(p[-1].level_y, p[1].level_y), fminf(p[-width].level_y, p[width].level_y));
    return p->level_y - lowest > 0.3 + 4 / relief->map->x_scale;
}

static void color_image(const wh_relief *relief, const float *shadows, cairo_surface_t *image)
{
    int width = relief->map->width, count = width * relief->map->height;
    float lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < count; i++) {
        float y = level_top(&relief->pixels[i]);
        if (y != NO_HEIGHT && y >= relief->picture->low) {
            lowest = fminf(lowest, y);
            highest = fmaxf(highest, y);
        }
    }
    float span = fmaxf(highest - lowest, 4);
    for (int row = 0; row < relief->map->height; row++) {
        uint32_t *out =
            (uint32_t *)(cairo_image_surface_get_data(image) + row * cairo_image_surface_get_stride(image));
        for (int x = 0; x < width; x++) {
            const pixel *p = &relief->pixels[row * width + x];
            float rise = fmaxf(1 - (highest - level_top(p)) / span, 0);
            out[x] = pixel_color(relief->picture, p, fminf(rise, 1),
                                 shadows[row * width + x] + (is_brink(relief, x, row) ? 1.5f : 0));
        }
    }
    cairo_surface_mark_dirty(image);
}

bool wh_paint_relief(cairo_t *page, wh_relief *relief)
{
    size_t size = (size_t)relief->map->width * (size_t)relief->map->height;
    relief->pixels = calloc(size, sizeof *relief->pixels);
    float *shadows = calloc(size, sizeof *shadows);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, relief->map->width, relief->map->height);
    bool ready = relief->pixels && shadows && cairo_surface_status(image) == CAIRO_STATUS_SUCCESS;
    if (ready) {
        for (size_t i = 0; i < size; i++)
            relief->pixels[i] =
                (pixel){.level_y = NO_HEIGHT, .navmesh_y = NO_HEIGHT, .over_y = INFINITY, .light = 1};
        uint32_t count;
        const wits_triangle *triangles = wits_drawing_triangles(relief->picture->drawing, &count);
        for (uint32_t t = 0; t < count; t++) {
            if (wh_is_ground(triangles[t].layer))
                mark_triangle(relief, &triangles[t]);
        }
        cast_shadows(relief, shadows);
        color_image(relief, shadows, image);
        cairo_set_source_surface(page, image, 0, 0);
        cairo_paint(page);
    }
    cairo_surface_destroy(image);
    free(shadows);
    return ready;
}

// An edge lies between pixels, so it shows if any of the four round it does.
bool wh_relief_shows(const wh_relief *relief, wh_spot spot, wits_layer layer)
{
    if (!relief->pixels)
        return true;
    const wh_map *map = relief->map;
    float slack = (float)(1.5 / map->x_scale) + (layer == WITS_LAYER_NAVMESH ? NAVMESH_SLACK : 0.02f);
    int x = first_pixel_from(spot.across, map->width - 1), row = first_pixel_from(spot.down, map->height - 1);
    for (int i = 0; i < 4; i++) {
        const pixel *p = &relief->pixels[(row - (row > 0 && i & 2)) * map->width + x - (x > 0 && i & 1)];
        if (spot.y + slack >= (layer == WITS_LAYER_NAVMESH ? level_top(p) : shown_height(relief, p)))
            return true;
    }
    return false;
}
