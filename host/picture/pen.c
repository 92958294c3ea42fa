// Colours, text and legends.
#include "picture/picture.h"

#include "encoding.h"

#include <math.h>

#if defined(__SANITIZE_ADDRESS__)
// fontconfig keeps its settings for the life of the program, behind offsets that a leak checker cannot
// follow.
WITS_API const char *__lsan_default_suppressions(void);
WITS_API const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig.so";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif

void wh_set_color(cairo_t *page, wits_color color)
{
    cairo_set_source_rgba(page, (color >> 24) / 255.0, (color >> 16 & 255) / 255.0,
                          (color >> 8 & 255) / 255.0, (color & 255) / 255.0);
}

// Nine even samples of viridis (van der Walt and Smith, 2015).
wits_color wits_color_ramp(float share)
{
    static const uint32_t stops[9] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                      0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    float place = 8 * fminf(fmaxf(share, 0), 1);
    int below = (int)fminf(place, 7);
    wits_color color = 255;
    for (int shift = 0; shift < 24; shift += 8) {
        float from = (float)(stops[below] >> shift & 255), to = (float)(stops[below + 1] >> shift & 255);
        color |= (uint32_t)lroundf(from + (to - from) * (place - (float)below)) << (shift + 8);
    }
    return color;
}

// One byte that is not UTF-8 would spoil the whole page.
static wh_caption fit_to_print(const char *text)
{
    wh_caption caption;
    wh_copy_printable(caption.text, sizeof caption.text, text);
    return caption;
}

double wh_text_width(cairo_t *page, wh_text_style style, const char *text)
{
    cairo_select_font_face(page, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(page, style.size);
    wh_caption caption = fit_to_print(text);
    cairo_text_extents_t extents;
    cairo_text_extents(page, caption.text, &extents);
    return extents.x_advance;
}

static void move_to_text(cairo_t *page, wh_text_style style, double x, double y, const char *text)
{
    cairo_move_to(page, x - style.anchor * wh_text_width(page, style, text), y + 0.35 * style.size);
}

void wh_put_text(cairo_t *page, wh_text_style style, double x, double y, const char *text)
{
    wh_caption caption = fit_to_print(text);
    move_to_text(page, style, x, y, text);
    wh_set_color(page, style.color);
    cairo_show_text(page, caption.text);
    cairo_new_path(page);
}

void wh_put_haloed_text(cairo_t *page, wh_text_style style, double x, double y, const char *text)
{
    wh_caption caption = fit_to_print(text);
    move_to_text(page, style, x, y, text);
    cairo_text_path(page, caption.text);
    wh_set_color(page, 0xffffffe6u);
    cairo_set_line_width(page, 4);
    cairo_stroke(page);
    wh_put_text(page, style, x, y, text);
}

void wh_put_rule(cairo_t *page, wits_color color, double width, double x0, double y0, double x1, double y1)
{
    wh_set_color(page, color);
    cairo_set_line_width(page, width);
    cairo_move_to(page, x0, y0);
    cairo_line_to(page, x1, y1);
    cairo_stroke(page);
}

double wh_round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

double wh_legend_place(wh_legend *legend, double width)
{
    if (legend->x > legend->left && legend->x + width > legend->right) {
        legend->x = legend->left;
        legend->y += 28;
    }
    double start = legend->x;
    legend->x += width + 26;
    return start;
}

void wh_put_key(cairo_t *page, wh_legend *legend, const wits_key *key, bool as_line)
{
    wh_text_style style = {.size = 16, .color = WITS_INK};
    double x = wh_legend_place(legend, 30 + wh_text_width(page, style, key->text)), y = legend->y;
    if (as_line) {
        wh_put_rule(page, key->color, 4, x + 2, y, x + 20, y);
    } else {
        cairo_rectangle(page, round(x) + 0.5, round(y) - 7.5, 21, 15);
        wh_set_color(page, key->color);
        cairo_fill_preserve(page);
        wh_set_color(page, 0x22283150u);
        cairo_set_line_width(page, 1);
        cairo_stroke(page);
    }
    wh_put_text(page, style, x + 30, y, key->text);
}
