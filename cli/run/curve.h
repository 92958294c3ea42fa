// The learning curve that `wits run --picture` draws under a scene in which something is learnt.
#pragma once

#include <wits/host/picture.h>
#include <wits/world.h>

#include <stdbool.h>

/// Start it zeroed, and free `tries`.
typedef struct run_curve {
    struct run_try {
        float reward;
        wits_word tactic;
    } * tries;
    uint32_t count, capacity;
    const wits_world *world;
} run_curve;

/// Takes the last step's tries: those of `selected`, or of everyone if that is zero. False when memory ran
/// out.
bool run_curve_extend(run_curve *curve, const wits_world *world, wits_actor selected);
/// Adds a chart, if there were any tries. `context` is the curve.
void run_curve_draw(wits_picture *picture, void *context);
