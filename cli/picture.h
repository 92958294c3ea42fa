// The options of commands that draw a level from above.
#pragma once

#include "cli.h"

#include <wits/host/picture.h>

// clang-format off
#define CLI_PICTURE_OPTIONS \
    {"--picture", CLI_TEXT, "FILE", "Draw it from above, as .png or .svg.", 0, 0}, \
    {"--storey", CLI_TEXT, "Y|LOW,HIGH", "Draw only the storey whose floor is at that height, or between two.", 0, 0}, \
    {"--view", CLI_TEXT, "X,Z,X,Z", "Draw only the ground between those corners.", 0, 0}, \
    {"--layers", CLI_TEXT, "NAMES", "Draw only those layers, as level,navmesh; or all, or all but some, as no-sight.", 0, 0}
// clang-format on

/// Checks those options, before the work. Returns an exit code.
int cli_check_picture(const cli_call *call);
/// The layers asked for, as wits_drawing_clear takes them.
uint32_t cli_layers(const cli_call *call, uint32_t otherwise);
/// Writes the picture if one was asked for. Returns an exit code.
int cli_write_picture(const cli_call *call, const wits_drawing *drawing, const char *title,
                      const char *subtitle);
/// The same, with what `add` puts under the drawing.
int cli_write_picture_with(const cli_call *call, const wits_drawing *drawing, const char *title,
                           const char *subtitle, void (*add)(wits_picture *picture, void *context),
                           void *context);
