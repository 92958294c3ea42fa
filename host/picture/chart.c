// Charts of lines and dots.
#include "picture/picture.h"

#include <math.h>
#include <stdio.h>

typedef struct chart_axis {
    double least, most, step;
    double start, end; // on the page
} chart_axis;

static double place_on(const chart_axis *axis, double value)
{
    return axis->start + (axis->end - axis->start) * (value - axis->least) / (axis->most - axis->least);
}

static bool is_point(const wh_series *series, uint32_t i)
{
    return isfinite(series->x[i]) && isfinite(series->y[i]);
}

static chart_axis fit_axis(const wits_picture *picture, size_t chart, bool upright, double start, double end)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t s = 0; s < picture->series.count; s++) {
        const wh_series *series = &picture->series.items[s];
        for (uint32_t i = 0; series->chart == chart && i < series->count; i++) {
            double value = !is_point(series, i) ? NAN : upright ? series->y[i] : series->x[i];
            least = fmin(least, value);
            most = fmax(most, value);
        }
    }
    if (least > most)
        least = most = 0;
    double border = most > least ? (most - least) * (upright ? 0.06 : 0.02) : fmax(fabs(most) / 10, 1);
    double step = wh_round_step((most - least + 2 * border) * (upright ? 45 : 100) / fabs(end - start));
    return (chart_axis){least - border, most + border, step, start, end};
}

static void put_grid(cairo_t *page, const chart_axis *axis, const chart_axis *other, bool upright)
{
    double first = ceil(axis->least / axis->step);
    for (int i = 0; i < 40 && (first + i) * axis->step <= axis->most; i++) {
        double value = (first + i) * axis->step, place = round(place_on(axis, value)) + 0.5;
        char text[32];
        snprintf(text, sizeof text, "%.7g", value + 0.0);
        wh_text_style style = {.size = 14, .color = WH_FAINT_INK, .anchor = upright ? 1 : 0.5};
        wits_color rule = value == 0 ? WH_RULE : 0xecebe6ffu;
        if (upright) {
            wh_put_rule(page, rule, 1, other->start, place, other->end, place);
            wh_put_text(page, style, other->start - 9, place, text);
        } else {
            wh_put_rule(page, rule, 1, place, other->start, place, other->end);
            wh_put_text(page, style, place, other->start + 17, text);
        }
    }
}

static void put_dot(cairo_t *page, const wh_series *series, double x, double y)
{
    bool mark = series->style == WITS_SERIES_MARKS;
    cairo_arc(page, x, y, mark ? 9 : series->count > 2000 ? 2 : 4.5, 0, 2 * M_PI);
    wh_set_color(page, series->key.color);
    cairo_fill_preserve(page);
    wh_set_color(page, mark ? WITS_INK : 0xffffffa0u);
    cairo_set_line_width(page, mark ? 2.5 : 0.7);
    cairo_stroke(page);
}

static void put_series(cairo_t *page, const wh_series *series, const chart_axis *x, const chart_axis *y)
{
    for (uint32_t i = 0; i < series->count; i++) {
        if (!is_point(series, i))
            cairo_new_sub_path(page);
        else if (series->style == WITS_SERIES_LINE)
            cairo_line_to(page, place_on(x, series->x[i]), place_on(y, series->y[i]));
        else
            put_dot(page, series, place_on(x, series->x[i]), place_on(y, series->y[i]));
    }
    wh_set_color(page, series->key.color);
    cairo_set_line_width(page, 2.2);
    cairo_stroke(page);
}

double wh_paint_chart(cairo_t *page, const wits_picture *picture, size_t chart, double top)
{
    const wh_chart *texts = &picture->charts.items[chart];
    wh_put_text(page, (wh_text_style){.size = 19, .color = WITS_INK, .bold = true}, WH_MARGIN, top + 20,
                texts->title.text);
    top += texts->title.text[0] ? 48 : 12;
    double bottom = top + (picture->drawing ? 280 : picture->charts.count > 1 ? 420 : 800);
    chart_axis x = fit_axis(picture, chart, false, WH_MARGIN + 76, WH_PAGE_WIDTH - WH_MARGIN);
    chart_axis y = fit_axis(picture, chart, true, bottom, top);
    cairo_rectangle(page, x.start + 0.5, top + 0.5, x.end - x.start, bottom - top);
    wh_set_color(page, 0xffffffffu);
    cairo_fill_preserve(page);
    wh_set_color(page, WH_RULE);
    cairo_set_line_width(page, 1);
    cairo_stroke(page);
    put_grid(page, &x, &y, false);
    put_grid(page, &y, &x, true);

    wh_text_style caption = {.size = 16, .color = WH_FAINT_INK, .anchor = 0.5};
    wh_put_text(page, caption, (x.start + x.end) / 2, bottom + 44, texts->x_caption.text);
    cairo_save(page);
    cairo_rotate(page, -M_PI / 2);
    wh_put_text(page, caption, -(top + bottom) / 2, WH_MARGIN + 4, texts->y_caption.text);
    cairo_restore(page);

    wh_legend legend = {x.start, x.end, x.start, bottom + 76};
    for (size_t s = 0; s < picture->series.count; s++) {
        const wh_series *series = &picture->series.items[s];
        if (series->chart != chart)
            continue;
        put_series(page, series, &x, &y);
        if (series->key.text[0])
            wh_put_key(page, &legend, &series->key, series->style == WITS_SERIES_LINE);
    }
    return legend.x > legend.left ? legend.y + 24 : bottom + 64;
}
