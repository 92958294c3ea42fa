// The words that traces and timelines share.
#pragma once

#include <wits/level.h>

static inline const char *wh_sound_name(wits_sound_kind kind)
{
    static const char *const names[] = {"gunshot", "footsteps", "explosion", "voice", "environment", "other"};
    return names[kind >= 0 && kind < WITS_SOUND_OTHER ? kind : WITS_SOUND_OTHER];
}
