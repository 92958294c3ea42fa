// Pictures, as PNG or SVG: a drawing seen from above, charts, or both. All text is shown as text.
#pragma once

#include <wits/draw.h>

typedef struct wits_picture wits_picture;

/// `title` and `subtitle` may be null.
WITS_API wits_status wits_picture_create(const char *title, const char *subtitle, wits_picture **picture,
                                         wits_error *error);
WITS_API void wits_picture_destroy(wits_picture *picture);

// The calls that add to a picture remember a failure, which wits_picture_write reports.

/// Shows a drawing from above, with x to the right and z downwards, a legend of its keys and a scale bar.
/// The highest ground hides what is under it; the other layers are painted over it, and actors last.
/// Labels move aside from each other, and one with no room is left out. The drawing must outlive the picture.
WITS_API void wits_picture_show(wits_picture *picture, const wits_drawing *drawing);
/// Shows only what lies between those heights: one storey.
WITS_API void wits_picture_set_heights(wits_picture *picture, float low, float high);
/// Shows that part of the ground (y is ignored) in place of the whole.
WITS_API void wits_picture_set_view(wits_picture *picture, wits_bounds view);
/// Puts z upwards, as on a map with (x, y) for (x, z).
WITS_API void wits_picture_flip(wits_picture *picture);
/// Sets the width of a layer's lines, in pixels of a picture 1,600 wide.
WITS_API void wits_picture_set_line_width(wits_picture *picture, wits_layer layer, float width);

/// A colour from dark blue at 0 through green to yellow at 1, for showing an amount.
WITS_API wits_color wits_color_ramp(float share);
/// Adds that ramp to the legend, with what its ends stand for, as in ("speed, m/s", 12, 40).
WITS_API void wits_picture_set_ramp(wits_picture *picture, const char *caption, float low, float high);

typedef int32_t wits_series_style;
enum {
    WITS_SERIES_LINE = 0,
    WITS_SERIES_DOTS = 1,
    WITS_SERIES_MARKS = 2, ///< Large and outlined, for a few points that matter.
};

/// Starts a chart, below the drawing and any earlier chart. Any text may be null.
WITS_API void wits_picture_add_chart(wits_picture *picture, const char *title, const char *x_caption,
                                     const char *y_caption);
/// Copies a series into the latest chart. One with a `name` is in its legend. A point that is not finite
/// breaks the line.
WITS_API void wits_picture_add_series(wits_picture *picture, const char *name, wits_series_style style,
                                      wits_color color, const float *x, const float *y, uint32_t count);

/// Fails unless the path ends in .png or .svg: ask before long work.
WITS_API wits_status wits_picture_check_path(const char *path, wits_error *error);
WITS_API wits_status wits_picture_write(const wits_picture *picture, const char *path, wits_error *error);
