// Putting a picture together, and writing it.
#include "picture/picture.h"

#include <wits/host/file.h>

#include "encoding.h"
#include "failure.h"

#include <cairo-svg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PAGE_HEIGHT = 32000 // cairo's images end soon after
};

static wh_caption caption_of(const char *text)
{
    wh_caption caption;
    wh_copy_printable(caption.text, sizeof caption.text, text ? text : "");
    return caption;
}

// Remembers the failure unless the condition holds, and returns whether to go on.
static bool require(wits_picture *picture, bool condition, wits_status status, const char *complaint)
{
    if (picture && !condition && picture->failure.status == WITS_OK)
        wh_describe(&picture->failure, status, 0, 0, "%s", complaint);
    return picture && condition;
}

wits_status wits_picture_create(const char *title, const char *subtitle, wits_picture **picture,
                                wits_error *error)
{
    if (!picture)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "picture is null");
    *picture = malloc(sizeof **picture);
    if (!*picture)
        return wh_out_of_memory(error);
    **picture = (wits_picture){
        .title = caption_of(title), .subtitle = caption_of(subtitle), .low = -1e29f, .high = 1e29f};
    float *widths = (*picture)->line_widths;
    for (int layer = 0; layer < 32; layer++)
        widths[layer] = 1.8f;
    widths[WITS_LAYER_LEVEL] = 1.3f;
    widths[WITS_LAYER_NAVMESH] = widths[WITS_LAYER_SIGHT] = widths[WITS_LAYER_RANGES] = 1.1f;
    widths[WITS_LAYER_PATHS] = widths[WITS_LAYER_TRAILS] = widths[WITS_LAYER_RACING_LINE] = 2.6f;
    return WITS_OK;
}

void wits_picture_destroy(wits_picture *picture)
{
    if (!picture)
        return;
    for (size_t i = 0; i < picture->series.count; i++)
        free(picture->series.items[i].x);
    free(picture->series.items);
    free(picture->charts.items);
    free(picture);
}

void wits_picture_show(wits_picture *picture, const wits_drawing *drawing)
{
    if (require(picture, drawing != NULL, WITS_INVALID_ARGUMENT, "the drawing is null"))
        picture->drawing = drawing;
}

void wits_picture_set_heights(wits_picture *picture, float low, float high)
{
    if (!require(picture, low < high, WITS_INVALID_ARGUMENT, "the low height is not below the high one"))
        return;
    picture->low = fmaxf(low, -1e29f);
    picture->high = fminf(high, 1e29f);
}

void wits_picture_set_view(wits_picture *picture, wits_bounds view)
{
    float across = view.max.x - view.min.x, down = view.max.z - view.min.z;
    if (!require(picture, across > 0 && down > 0 && isfinite(across + down), WITS_INVALID_ARGUMENT,
                 "the view is empty or not finite"))
        return;
    picture->has_view = true;
    picture->view = view;
}

void wits_picture_flip(wits_picture *picture)
{
    if (picture)
        picture->flipped = true;
}

void wits_picture_set_line_width(wits_picture *picture, wits_layer layer, float width)
{
    if (require(picture, wits_layer_name(layer) && width >= 0 && width <= 100, WITS_INVALID_ARGUMENT,
                "a line's layer is unknown, or its width is not from 0 to 100"))
        picture->line_widths[layer] = width;
}

void wits_picture_set_ramp(wits_picture *picture, const char *caption, float low, float high)
{
    if (!picture)
        return;
    picture->has_ramp = true;
    picture->ramp_caption = caption_of(caption);
    picture->ramp_low = low;
    picture->ramp_high = high;
}

void wits_picture_add_chart(wits_picture *picture, const char *title, const char *x_caption,
                            const char *y_caption)
{
    wh_chart chart = {caption_of(title), caption_of(x_caption), caption_of(y_caption)};
    require(picture, picture && wh_list_push(&picture->charts, chart), WITS_OUT_OF_MEMORY, "out of memory");
}

void wits_picture_add_series(wits_picture *picture, const char *name, wits_series_style style,
                             wits_color color, const float *x, const float *y, uint32_t count)
{
    if (count == 0 || !picture ||
        !require(picture, picture->charts.count > 0, WITS_WRONG_STATE, "a series came before any chart") ||
        !require(picture, x && y, WITS_INVALID_ARGUMENT, "a series has no points"))
        return;
    wh_series series = {picture->charts.count - 1, {.color = color}, style, .count = count};
    wh_copy_printable(series.key.text, sizeof series.key.text, name ? name : "");
    series.x =
        wh_list_reserve(&picture->series, picture->series.count + 1) ? calloc(count, 2 * sizeof *x) : NULL;
    if (!require(picture, series.x != NULL, WITS_OUT_OF_MEMORY, "out of memory") || !series.x)
        return;
    series.y = series.x + count;
    memcpy(series.x, x, count * sizeof *x);
    memcpy(series.y, y, count * sizeof *y);
    picture->series.items[picture->series.count++] = series;
}

// A long line is set smaller, so that all of it shows.
static double put_heading(cairo_t *page, wh_text_style style, double top, const char *text)
{
    if (!text[0])
        return top;
    double height = 1.45 * style.size;
    style.size *= fmin((WH_PAGE_WIDTH - 2 * WH_MARGIN) / fmax(wh_text_width(page, style, text), 1), 1);
    wh_put_text(page, style, WH_MARGIN, top + height / 2, text);
    return top + height;
}

// Returns the page's height, or 0 when memory ran out. Without `with_map` it is quick, which serves to
// measure.
static int paint_page(cairo_t *page, const wits_picture *picture, bool with_map)
{
    cairo_set_line_cap(page, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(page, CAIRO_LINE_JOIN_ROUND);
    cairo_font_options_t *font = cairo_font_options_create();
    cairo_font_options_set_antialias(font, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(font, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(page, font);
    cairo_font_options_destroy(font);
    wh_set_color(page, WH_PAPER);
    cairo_paint(page);

    double y = put_heading(page, (wh_text_style){.size = 30, .color = WITS_INK, .bold = true}, 32,
                           picture->title.text);
    y = round(
        put_heading(page, (wh_text_style){.size = 18, .color = WH_FAINT_INK}, y, picture->subtitle.text));
    if (picture->drawing) {
        wh_map map = wh_place_map(picture, (int)y + 32);
        if (with_map && !wh_paint_map(page, picture, &map))
            return 0;
        y = wh_paint_surround(page, picture, &map);
    }
    for (size_t chart = 0; chart < picture->charts.count; chart++)
        y = wh_paint_chart(page, picture, chart, y + 8);
    return (int)y + 20;
}

static int paint_surface(cairo_surface_t *surface, const wits_picture *picture, bool with_map)
{
    cairo_t *page = cairo_create(surface);
    int height = paint_page(page, picture, with_map);
    bool sound = cairo_status(page) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(page);
    return sound ? height : 0;
}

static cairo_status_t write_piece(void *writer, const unsigned char *bytes, unsigned size)
{
    wits_writer_write(writer, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

static bool write_page(const wits_picture *picture, bool svg, int height, wits_writer *writer)
{
    cairo_surface_t *surface =
        svg ? cairo_svg_surface_create_for_stream(write_piece, writer, WH_PAGE_WIDTH, height)
            : cairo_image_surface_create(CAIRO_FORMAT_RGB24, WH_PAGE_WIDTH, height);
    if (svg)
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    bool written =
        paint_surface(surface, picture, true) > 0 &&
        (svg || cairo_surface_write_to_png_stream(surface, write_piece, writer) == CAIRO_STATUS_SUCCESS);
    cairo_surface_finish(surface);
    written = written && cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    return written;
}

wits_status wits_picture_check_path(const char *path, wits_error *error)
{
    if (wits_path_has_extension(path, ".png") || wits_path_has_extension(path, ".svg"))
        return WITS_OK;
    return wh_fail(error, WITS_INVALID_ARGUMENT, "a picture's name must end in .png or .svg");
}

wits_status wits_picture_write(const wits_picture *picture, const char *path, wits_error *error)
{
    if (!picture)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "picture is null");
    WH_TRY(wits_picture_check_path(path, error));
    if (picture->failure.status != WITS_OK)
        return wh_fail(error, picture->failure.status, "%s", picture->failure.message);
    if (picture->drawing && wits_drawing_status(picture->drawing) != WITS_OK)
        return wh_out_of_memory(error);
    cairo_surface_t *scrap = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    int height = paint_surface(scrap, picture, false);
    cairo_surface_destroy(scrap);
    if (height > MOST_PAGE_HEIGHT)
        return wh_fail(error, WITS_OVER_LIMIT, "the picture would be over %d pixels high", MOST_PAGE_HEIGHT);
    wits_writer *writer;
    WH_TRY(wits_writer_open(path, &writer, error));
    if (height > 0 && write_page(picture, wits_path_has_extension(path, ".svg"), height, writer))
        return wits_writer_finish(writer, error);
    wits_writer_abandon(writer);
    return wh_fail(error, WITS_OUT_OF_MEMORY, "cairo could not draw the picture");
}
