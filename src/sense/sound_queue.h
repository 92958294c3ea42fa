// Sounds that have been made and not yet heard. sound_jobs.c works through them.
#pragma once

#include "path/distance_field.h"

#include <wits/sense.h>

typedef struct wt_sound {
    wits_noise noise;
    wits_vec3 velocity; // of its source
    float height;       // above `noise.at`, where its rays start
    float reach;        // of its flood, in metres of walking; 0 if it needs none
    float long_reach;   // the same for the listeners so far whose flood did not end at once
    uint32_t next_slot; // from which its listeners have yet to be tried
    double time;        // when it was made
    bool cry;           // of one who is hurt or dying
    bool flooded;       // its long flood has ended
    bool waiting;       // in the queue; otherwise its place is unused
} wt_sound;

typedef struct wt_sound_queue {
    WT_ARRAY(wt_sound) list; // a sound's place is its job's owner
    wt_keys unused;          // a heap of places

    // The one long flood that is under way. A load repeats the work that it had done.
    uint32_t flooding; // a place, or WT_NONE
    uint64_t flood_work;
    uint64_t flood_version, flood_epoch; // of the navmesh; the second is not saved
    wt_distance_field field;
} wt_sound_queue;
