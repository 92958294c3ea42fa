// Tracks and racing lines as tables, whose (x, y) is the world's (x, z).
#pragma once

#include <wits/track.h>

/// Reads rows of "x, y, width right, width left", of "x, y, whole width", or of bare waypoints "x, y", in any
/// form that wits_csv_read takes. An error has the line of the row at fault. `def` may be null.
WITS_API wits_status wits_track_read(const wits_services *services, const char *path,
                                     const wits_track_def *def, wits_track **track, wits_error *error);

/// Writes one lap of the racing line as rows of "x,y", at most 5 m apart.
WITS_API wits_status wits_track_write_line(const wits_track *track, const char *path, wits_error *error);
